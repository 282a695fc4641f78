use super::*;
use spec::event::{EventType, What};

pub fn assert_has(report: &str, line: &str) {
    assert!(report.contains(line), "{line:?} is not in:\n{report}");
}

#[test]
fn a_fight_counts_unfinished_units_by_their_progress() {
    let mut game = game_with([own(2, RAIDER, 900, 900), OwnUnit { percent_built: 25, ..own(3, FACTORY, 900, 900) }]);
    game.sees(vec![in_sight(9, RAIDER, 900, 900)]);
    let lost = |id| Happening::Destroyed { unit: seen(id, 900, 900), attacker: Some(seen(9, 900, 900)) };
    game.hears([lost(2), lost(3), Happening::EnemyDestroyed { unit: seen(9, 900, 900), attacker: None }]);
    assert_has(
        &game.report(),
        "Fight at D4 (900,900): lost 1 unfinished factorycloak, 1 cloakraid (265); killed 1 cloakraid (65)",
    );
}

#[test]
fn the_closing_summary_names_what_did_the_killing_and_the_minute_that_went_worst() {
    let mut game = game_with((2..5).map(|id| own(id, RAIDER, 900, 900)));
    game.sees(vec![in_sight(8, RAIDER, 900, 900), in_sight(9, TURRET, 900, 900)]);
    game.hears([Happening::EnemyDestroyed { unit: seen(8, 900, 900), attacker: Some(seen(2, 900, 900)) }]);
    game.waits(130);
    game.hears((2..5).map(|id| Happening::Destroyed { unit: seen(id, 900, 900), attacker: Some(seen(9, 900, 900)) }));
    let summary = crate::game::report::outcome::lines(&game).join("\n");
    assert_has(&summary, "Your kills were by: cloakraid 65\nYour losses were to: turretlaser 195");
    assert_has(&summary, "Your worst minute began at 2:00: lost 195, killed 0");
}

#[test]
fn a_plane_that_is_shot_down_is_counted_when_it_hits_the_ground() {
    let mut game = game_with((2..6).map(|id| own(id, RAIDER, 900, 900)));
    game.sees(vec![in_sight(9, TURRET, 900, 900)]);
    let gun = Some(seen(9, 900, 900));
    let hits = (2..6).map(|id| (36, Happening::Damaged { unit: seen(id, 900, 900), attacker: gun, damage: 300.0 }));
    game.after(1, SeatTick { events: hits.collect(), units_gone: (2..6).map(UnitId).collect(), ..SeatTick::default() });
    game.after(3, SeatTick::default());
    game.hears((2..6).map(|id| Happening::Destroyed { unit: seen(id, 900, 900), attacker: None }));
    assert_has(&game.report(), "lost 4 cloakraid (260)");
    assert_eq!(game.world.totals.lost, 260.0);
    let by_the_turret = |what: &What| matches!(what, What::UnitDestroyed { by, .. } if by.attacker == Some(UnitId(9)));
    assert_eq!(game.log.since(Default::default()).filter(|event| by_the_turret(&event.what)).count(), 4);
}

#[test]
fn a_name_is_the_same_however_its_accents_were_typed() {
    let mut game = game_with([own(2, RAIDER, 900, 900)]);
    assert!(game.obey(serde_json::json!({"type": "squad", "name": "e\u{301}clair", "units": 2})).ok);
    assert!(game.obey(serde_json::json!({"type": "stop", "units": "Éclair"})).ok);
}

#[test]
fn moving_radar_contacts_are_told_apart_from_still_ones() {
    let mut game = game_with([]);
    let blip = |id, x| Contact { id: UnitId(id), x, z: 1500, ..Contact::default() };
    game.sees(vec![blip(8, 300)]);
    assert_has(&game.report(), "Radar, just seen: 1 at B6");
    (0..8).for_each(|second| game.sees(vec![blip(8, 300 + second % 2 * 90), blip(9, 1700 - second * 80)]));
    assert_has(&game.report(), "Radar, moving: 1 at E6, going W");
    assert_has(&game.report(), "Radar, still (buildings?): 1 at B6");
}

#[test]
fn the_enemy_commander_is_followed_across_an_upgrade() {
    let mut game = game_with([]);
    game.sees(vec![in_sight(8, COMMANDER, 1000, 1000)]);
    game.after(1, SeatTick { enemies_gone: vec![UnitId(8)], ..SeatTick::default() });
    game.sees(vec![in_sight(9, COMMANDER, 1500, 1000)]);
    game.after(400, SeatTick { enemies_gone: vec![UnitId(9)], ..SeatTick::default() });
    assert_has(&game.report(), "Enemy commander 9 at F4 (1500,1000) 6 min ago, 200hp");
    assert_eq!(game.world.enemies.len(), 1);
}

#[test]
fn an_unseen_attacker_stays_unnamed() {
    let mut game = game_with([]);
    let hidden = Seen { id: UnitId(9), def: Some(RAIDER), pos: None };
    game.hears([Happening::Damaged { unit: seen(1, 300, 300), attacker: Some(hidden), damage: 5.0 }]);
    assert_has(&game.report(), "hit; by unseen");
}

#[test]
fn a_weapon_that_covers_the_map_frightens_nobody() {
    let mut game = game_with([]);
    game.sees(vec![in_sight(9, SILO, 1500, 1500)]);
    assert_eq!(game.world.threat_at(crate::game::catalog::Domain::Ground, Pos::new(300.0, 300.0), 0.0), 0.0);
}

#[test]
fn only_the_last_word_of_a_squad_is_reported() {
    let mut game = game_with([]);
    for reason in ["first", "second"] {
        game.announce(What::SquadFellBack { squad: "alpha".into(), pos: Pos::default(), reason: reason.into() });
    }
    assert_has(&game.report(), "fell back from A1: second");
    assert!(!game.report().contains("first"));
}

#[test]
fn abandoned_and_idle_come_before_the_routine() {
    let report = game_with([OwnUnit { percent_built: 40, ..own(2, SOLAR, 600, 300) }]).report();
    let place = |text| report.find(text).unwrap_or_else(|| panic!("{text} is not in:\n{report}"));
    assert!(place("IDLE: commander 1") < place("energysolar 2 40% at C2") && place("40%") < place("Spots:"));
}

#[test]
fn an_emergency_is_told_once_and_again_when_it_worsens() {
    let mut game = game_with([own(2, SOLAR, 400, 400), own(3, MEX, 1500, 1500)]);
    let hit = |id| Happening::Damaged { unit: seen(id, 300, 300), attacker: None, damage: 5.0 };
    let told = |game: &Game, kind| game.log.since(Default::default()).filter(|event| event.kind() == kind).count();
    game.hears([hit(1), hit(3)]);
    assert_eq!((told(&game, EventType::CommanderInDanger), told(&game, EventType::BaseAttacked)), (0, 0));
    for (health, times) in [(110, 1), (90, 1), (50, 2)] {
        game.after(
            1,
            SeatTick { units: vec![OwnUnit { health, ..own(1, COMMANDER, 300, 300) }], ..SeatTick::default() },
        );
        game.hears([hit(1), hit(2)]);
        assert_eq!((told(&game, EventType::CommanderInDanger), told(&game, EventType::BaseAttacked)), (times, 1));
    }
}

#[test]
fn what_is_cut_matters_least_and_the_totals_stay() {
    let corners = [(100, 100), (1000, 100), (1900, 100), (100, 1000), (1000, 1000), (1900, 1000), (100, 1900)];
    let mexes = (20..).zip(corners).map(|(id, (x, z))| own(id, MEX, x, z));
    let mut game = game_with(mexes.chain((2..9).map(|id| own(id, RAIDER, 500, 500))));
    for name in ["empty", "void"] {
        game.obey(serde_json::json!({"type": "squad", "name": name}));
    }
    for id in 2..9 {
        game.obey(serde_json::json!({"type": "squad", "name": format!("team{id}"), "units": id}));
    }
    let crowd = (50..62).map(|id| in_sight(id, SOLAR, 1500, 1800));
    game.sees(crowd.chain([in_sight(70, TURRET, 1500, 1800), in_sight(71, RAIDER, 100, 100)]).collect());
    let raider = Some(seen(71, 100, 100));
    game.hears([Happening::Damaged { unit: seen(20, 100, 100), attacker: raider, damage: 50.0 }]);
    game.hears((20..).zip(corners).map(|(id, (x, z))| Happening::Destroyed { unit: seen(id, x, z), attacker: None }));
    game.hears([Happening::EnemyDestroyed { unit: seen(71, 100, 100), attacker: None }]);
    let report = game.report();
    assert_has(&report, "All 7 fights: lost 525, killed 65");
    assert_has(&report, "Enemy buildings (13): 1 turretlaser, 12 energysolar");
    assert_has(&report, "Smaller squads: team8 (65)");
    assert_has(&report, "Squads with no units: empty (gather), void (gather)");
}

#[test]
fn a_hit_on_a_building_is_an_attack_of_its_own_during_a_fight() {
    let mut game = game_with([own(2, RAIDER, 1400, 1400), own(3, MEX, 1500, 1500)]);
    let hit = |id| Happening::Damaged { unit: seen(id, 1450, 1450), attacker: None, damage: 5.0 };
    for id in [2, 2, 3, 3] {
        game.hears([hit(id)]);
    }
    assert_eq!(game.log.since(Default::default()).filter(|event| event.kind() == EventType::UnderAttack).count(), 2);
}

#[test]
fn a_full_store_is_not_blamed_on_a_pad() {
    let mut game = game_with([own(2, PAD, 900, 900)]);
    game.obey(serde_json::json!({"type": "move", "units": 1, "at": "centre"}));
    let metal = spec::link::Resource { stock: 500.0, storage: 500.0, income: 30.0, ..Default::default() };
    game.handle_tick(game.world.frame + 90, &SeatTick { metal, ..SeatTick::default() });
    assert_has(&game.report(), "too little build power is at work (0 of 10)");
}

#[test]
fn a_squad_may_be_called_home_or_by_a_new_role() {
    let mut game = game_with([own(2, RAIDER, 900, 900), own(3, BOMBER, 900, 900)]);
    for name in ["home", "bombers"] {
        let receipt = game.obey(serde_json::json!({"type": "squad", "name": name, "units": 2}));
        assert_eq!(receipt.detail.unwrap(), format!("squad {name}, 1 unit: gather"));
    }
    assert_has(&game.obey(serde_json::json!({"type": "stop", "units": "bombers"})).detail.unwrap(), "cloakraid 2");
}

#[test]
fn the_briefing_of_a_map_without_spots_says_so() {
    let game = Game::new(Board::new(Init { spots: Vec::new(), ..init() }, Default::default()));
    assert_has(&crate::game::report::briefing::text(&game), "no metal in the ground");
}

#[test]
fn the_loss_of_the_commander_is_the_headline_and_it_is_not_called_stunned() {
    let mut game = game_with([own(2, SOLAR, 400, 400)]);
    game.sees(vec![in_sight(9, RAIDER, 400, 300)]);
    game.feels(1, Default::default(), &[("disarmed", 1.0)]);
    game.hears([Happening::Destroyed { unit: seen(1, 300, 300), attacker: Some(seen(9, 400, 300)) }]);
    let report = game.report();
    assert!(report.starts_with("YOUR COMMANDER WAS DESTROYED at B2, by cloakraid"), "{report}");
    assert!(!report.contains("dyntrainer") && !report.contains("State:"), "{report}");
}

#[test]
fn the_enemys_army_does_not_shrink_as_the_sighting_ages() {
    let mut game = game_with([]);
    game.sees(their_raiders(10, 1500, 1500));
    assert_has(&game.report(), "Enemy army seen 650 (650 in view)");
    game.after(1, SeatTick { enemies_gone: (1000..1010).map(UnitId).collect(), ..SeatTick::default() });
    game.waits(400);
    assert_has(&game.report(), "Enemy army seen 650 (650 unseen for 2 min): none in view lately");
    assert_has(&game.report(), "has never been seen, so expect more");
}

#[test]
fn a_squads_line_leads_with_what_is_present() {
    let mut game = game_with(raiders(2..8, 1500, 1500).chain(raiders(8..10, 300, 300)));
    assert!(game.obey(serde_json::json!({"type": "squad", "name": "a", "units": "raider", "task": "gather"})).ok);
    game.waits(1);
    assert_has(&game.report(), "Squad a (gather): 6 cloakraid (390)");
    assert_has(&game.report(), "; 2 more (130) are 1");
}

#[test]
fn our_own_fire_is_marked_and_is_no_attack() {
    let mut game = game_with([own(2, RAIDER, 900, 900), own(3, RAIDER, 950, 900)]);
    let friend = Some(seen(3, 950, 900));
    game.hears([Happening::Damaged { unit: seen(2, 900, 900), attacker: friend, damage: 50.0 }]);
    assert!(!game.report().contains("Fight"));
    game.hears([Happening::Destroyed { unit: seen(2, 900, 900), attacker: friend }]);
    assert_has(&game.report(), "lost 1 cloakraid (65); by your own cloakraid");
}

#[test]
fn a_report_repeats_nothing_that_has_not_changed() {
    let mut game = game_with([own(2, RAIDER, 900, 900)]);
    assert!(game.obey(serde_json::json!({"type": "squad", "name": "spare", "task": "protect"})).ok);
    game.sees(vec![in_sight(9, MEX, 1500, 1500)]);
    let mut place = Bookmark::default();
    let mut read = |game: &Game| {
        let (text, told) = crate::game::report::summary::update(game, place);
        place = Bookmark { told, ..game.bookmark() };
        text
    };
    let topics = ["Enemy buildings (1)", "Squads with no units: spare", "Spots:", "Army in no squad"];
    let first = read(&game);
    for topic in &topics {
        assert_has(&first, topic);
    }
    game.waits(20);
    let second = read(&game);
    assert!(topics.iter().all(|topic| !second.contains(topic)), "{second}");
    game.sees(vec![in_sight(10, FACTORY, 1600, 1500)]);
    assert_has(&read(&game), "Enemy buildings (2)");
    assert_has(&game.report(), "Squads with no units: spare");
}

#[test]
fn orders_that_are_blocked_for_one_cause_share_a_line() {
    let mut game = game_with([]);
    (2..7).for_each(|id| game.announce(What::OrderBlocked { text: format!("cloakcon {id} has no safe spot") }));
    assert_has(&game.report(), "Blocked: cloakcon 2 has no safe spot; likewise 4 more");
    assert_eq!(game.report().matches("Blocked").count(), 1);
}

#[test]
fn a_commander_that_is_outgunned_wakes_its_player_once_and_before_the_first_hit() {
    let mut game = game_with([]);
    let told = |game: &Game| {
        game.log.since(Default::default()).filter(|event| event.kind() == EventType::CommanderInDanger).count()
    };
    game.sees(their_raiders(30, 1500, 1500));
    assert_eq!(told(&game), 0);
    (0..30).for_each(|_| game.sees(their_raiders(30, 600, 300)));
    assert_eq!(told(&game), 1);
    assert_has(&game.report(), "COMMANDER at 100% health at B2 (300,300); the guns near could kill it in 1 s");
    assert_has(&game.report(), "the fight there: 0% to win");
    game.sees(their_raiders(30, 1900, 1900));
    assert_has(&game.report(), "COMMANDER at 100% health at B2 (300,300); it was in danger ");
}

#[test]
fn the_list_of_units_leaves_out_sound_generators_until_they_are_asked_for() {
    let solars = (10..30).map(|id| own(id, SOLAR, id * 60, 900));
    let game = game_with(solars.chain([OwnUnit { health: 50, ..own(30, SOLAR, 500, 500) }]));
    let list = |select| crate::game::report::views::units(&game, select).unwrap();
    assert_has(&list(None), "20 sound mexes and generators are left out");
    assert!(list(None).contains("\n30 energysolar") && !list(None).contains("\n10 energysolar"));
    assert_has(&list(Some(&serde_json::from_value("energy".into()).unwrap())), "\n10 energysolar");
}
