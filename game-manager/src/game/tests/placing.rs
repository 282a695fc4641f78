use super::*;
use crate::game::dialect;
use serde_json::json;
use spec::link::StartBox;

fn sites(game: &mut Game, name: &str, at: [i32; 2], count: u16) -> Vec<Pos> {
    let build = json!({"type": "build", "unit_id": 1, "build_def_name": name, "at": at, "count": count, "queue": true});
    assert_eq!(game.obey(build).error, None);
    let first_site = |order: spec::link::Order| match order.action {
        Action::Build { sites, .. } => sites[0],
        other => panic!("{other:?}"),
    };
    game.poll_orders().into_iter().map(first_site).collect()
}

#[test]
fn mexes_take_the_nearest_spots_that_are_neither_owned_nor_planned() {
    let mut game = game_with([own(2, MEX, 200, 200)]);
    assert_eq!(sites(&mut game, "staticmex", [250, 210], 2), [Pos::new(400.0, 200.0), Pos::new(200.0, 400.0)]);
    let beyond_the_cliff = json!({"type": "build", "unit_id": 1, "build_def_name": "staticmex", "at": "M6"});
    assert!(game.obey(beyond_the_cliff).error.unwrap().contains("the nearest free one is M5"));
}

#[test]
fn buildings_keep_off_spots_exits_and_each_other() {
    let mut game = game_with([own(2, FACTORY, 700, 500)]);
    let solars = sites(&mut game, "energysolar", [700, 640], 12);
    for (index, solar) in solars.iter().enumerate() {
        let apart = |other: Pos, gap: f32| (solar.x - other.x).abs() >= gap || (solar.z - other.z).abs() >= gap;
        assert!(apart(Pos::new(700.0, 700.0), 64.0) && apart(Pos::new(700.0, 640.0), 96.0), "{solar}");
        assert!(solars[..index].iter().all(|&other| apart(other, 80.0)), "{solar}");
    }
    assert_eq!(solars.len(), 12);
}

#[test]
fn the_start_is_75_elmos_inward_of_the_best_spot_in_our_box() {
    let square = [(0.0, 0.0), (500.0, 0.0), (500.0, 300.0), (0.0, 300.0)].map(|(x, z)| Pos::new(x, z));
    let start_boxes = vec![StartBox { polygons: vec![square.into()], recommended: Vec::new() }];
    let setup = dialect::setup(&Init { start_boxes, own_box: Some(0), ..init() }, Some("dyntrainer_recon_base"), true);
    assert_eq!(setup.start.map(Pos::rounded), Some(Pos::new(445.0, 260.0)));
    assert_eq!(setup.rules_messages, ["ai_commander:dyntrainer_recon_base"]);
}

#[test]
fn a_squad_that_terrain_cuts_off_says_so_once() {
    let mut game = game_with([own(2, RAIDER, 900, 300)]);
    game.obey(json!({"type": "squad", "name": "alpha", "units": 2, "task": "move", "at": "M6"}));
    (0..10).for_each(|_| game.after(1, SeatTick::default()));
    assert_eq!(game.report().matches("the terrain blocks every path").count(), 1);
}

#[test]
fn a_wary_squad_goes_round_a_turret() {
    let waypoint = |avoid: bool| {
        let mut game = game_with([own(2, RAIDER, 100, 1000)]);
        game.sees(vec![in_sight(9, TURRET, 900, 1000)]);
        let at = [1700, 1000];
        game.obey(json!({"type": "squad", "name": "a", "units": 2, "task": "move", "at": at, "avoid_threats": avoid}));
        game.after(1, SeatTick::default());
        game.world.units[&UnitId(2)].orders().next().and_then(|order| order.pos()).unwrap()
    };
    let turret = Pos::new(900.0, 1000.0);
    assert!(waypoint(false).distance(turret) < 460.0 && waypoint(true).distance(turret) > 460.0);
}

#[test]
fn nothing_is_put_where_an_aircraft_has_landed() {
    let site = |units: Vec<OwnUnit>| sites(&mut game_with(units), "turretlaser", [816, 800], 1)[0];
    assert_eq!(site(vec![own(2, RAIDER, 816, 800)]), Pos::new(816.0, 800.0));
    assert!(site(vec![own(2, TRANSPORT, 816, 800)]).distance(Pos::new(816.0, 800.0)) > 60.0);
}
