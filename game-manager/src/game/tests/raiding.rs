//! Where the tasks `raid` and `scout` send a squad.

use super::*;
use serde_json::json;
use spec::link::SIGHT_CELL;

const CENTRAL_SPOT: Pos = Pos::new(700.0, 700.0);
const FAR_SPOT: Pos = Pos::new(1500.0, 1500.0);
const HOME_SPOTS: [Pos; 3] = [Pos::new(200.0, 200.0), Pos::new(400.0, 200.0), Pos::new(200.0, 400.0)];

impl Game {
    /// These places are in sight, and no others.
    pub(super) fn looks_at(&mut self, places: &[Pos]) {
        let columns = (self.world.board.size().x / SIGHT_CELL) as usize;
        let mut bits = vec![0; columns * columns / 64];
        for place in places {
            let cell = (place.z / SIGHT_CELL) as usize * columns + (place.x / SIGHT_CELL) as usize;
            bits[cell / 64] |= 1 << (cell % 64);
        }
        self.after(1, SeatTick { sight: Some(bits), ..SeatTick::default() });
    }

    fn sends_the_army_to(&mut self, task: &str) {
        assert_eq!(self.obey(json!({"type": "squad", "name": "main", "units": "army", "task": task})).error, None);
        self.waits(1);
    }
}

/// Five raiders that have the spots at home in sight, and know of these enemies.
fn raiding(enemies: Vec<Contact>) -> Game {
    let mut game = game_with(raiders(10..15, 800, 1000));
    game.looks_at(&[&HOME_SPOTS[..], &[CENTRAL_SPOT]].concat());
    game.sees(enemies);
    game.sends_the_army_to("raid");
    game
}

#[test]
fn a_raid_goes_for_the_nearest_building_that_is_weakly_guarded() {
    let aim = |turrets: i32| {
        let guards = (0..turrets).map(|n| in_sight(60 + n, TURRET, 700 + n * 40, 1850));
        goal(&raiding([in_sight(50, MEX, 800, 1700), in_sight(51, MEX, 1600, 300)].into_iter().chain(guards).collect()))
    };
    assert_eq!((aim(0), aim(6)), (Pos::new(800.0, 1700.0), Pos::new(1600.0, 300.0)));
}

#[test]
fn a_raid_passes_over_fighters_and_turrets() {
    let nearer = [in_sight(60, RAIDER, 800, 1700), in_sight(61, TURRET, 150, 1500)];
    let game = raiding([in_sight(50, SOLAR, 1600, 300)].into_iter().chain(nearer).collect());
    assert_eq!(goal(&game), Pos::new(1600.0, 300.0));
}

#[test]
fn a_raid_does_not_turn_aside_for_a_nest_of_turrets() {
    let nest = (0..8).map(|n| in_sight(60 + n, TURRET, 700 + n * 30, 1600));
    let mut game = raiding(nest.chain([in_sight(50, MEX, 1600, 300)]).collect());
    assert!(destination(&game.actions(10)).unwrap().z < 1000.0);
}

#[test]
fn a_raid_keeps_to_its_area() {
    let mut game = raiding(vec![in_sight(50, MEX, 800, 1700), in_sight(51, MEX, 1600, 300)]);
    game.obey(json!({"type": "squad", "name": "main", "task": "raid", "at": [1500, 400], "radius": 400}));
    game.waits(1);
    assert_eq!(goal(&game), Pos::new(1600.0, 300.0));
}

#[test]
fn a_raid_that_knows_of_no_prey_looks_at_a_metal_spot_that_it_has_not_seen() {
    assert_eq!(goal(&raiding(vec![])), FAR_SPOT);
}

/// Raiders halfway between the central spot and the far one, with the spots at home in sight.
fn scouts(count: i32) -> Game {
    let mut game = game_with(raiders(10..10 + count, 1100, 1100));
    game.looks_at(&HOME_SPOTS);
    game
}

/// Which of those two spots a scout was last sent towards.
fn bound_for(orders: &[Action]) -> Option<Pos> {
    destination(orders)?.nearest([CENTRAL_SPOT, FAR_SPOT], |spot| *spot)
}

#[test]
fn scouts_split_up() {
    let [first, second] = [10, 11].map(|scout| {
        let mut game = scouts(2);
        game.sends_the_army_to("scout");
        bound_for(&game.actions(scout)).unwrap()
    });
    assert_ne!(first, second);
}

#[test]
fn a_scout_goes_to_the_spot_that_has_been_unseen_for_longest() {
    for (earlier, later) in [(CENTRAL_SPOT, FAR_SPOT), (FAR_SPOT, CENTRAL_SPOT)] {
        let mut game = scouts(1);
        game.looks_at(&[&HOME_SPOTS[..], &[earlier]].concat());
        game.looks_at(&[&HOME_SPOTS[..], &[later]].concat());
        game.waits(120);
        game.looks_at(&HOME_SPOTS);
        game.sends_the_army_to("scout");
        assert_eq!(bound_for(&game.actions(10)), Some(earlier));
    }
}

#[test]
fn a_scout_moves_on_as_soon_as_it_sees_its_spot() {
    let mut game = scouts(1);
    game.sends_the_army_to("scout");
    assert_eq!(bound_for(&game.actions(10)), Some(FAR_SPOT));
    game.looks_at(&[&HOME_SPOTS[..], &[FAR_SPOT]].concat());
    assert_eq!(bound_for(&game.actions(10)), Some(CENTRAL_SPOT));
}

#[test]
fn a_scout_keeps_off_a_spot_that_turrets_cover() {
    let mut game = scouts(1);
    game.sees((0..3).map(|n| in_sight(60 + n, TURRET, 1650, 1600 + n * 40)).collect());
    game.sends_the_army_to("scout");
    assert_eq!(bound_for(&game.actions(10)), Some(CENTRAL_SPOT));
}
