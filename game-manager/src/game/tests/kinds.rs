//! What follows from a def. The params are of the sorts that Zero-K gives its weapons.

use super::*;
use crate::game::catalog::{Catalog, Kind};
use crate::game::dialect::cmd;
use crate::game::dialect::conditions::Fitting;
use crate::game::dialect::upgrades::Upgrades;
use serde_json::{from_value, json};
use spec::ability::ModuleSet;
use spec::link::Params;
use spec::observation::{Effect, Role};

fn params(text: &str) -> Params {
    let pairs = text.split_whitespace().map(|pair| pair.split_once('=').unwrap_or((pair, "1")));
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// A new bot, with no telling word in its name.
fn bot(speed: f32, weapon: WeaponDef) -> Kind {
    let Init { mut defs, mut weapons, .. } = init();
    let mounts = vec![Mount { weapon: WeaponId(1), targets: LAND }];
    defs.push(Def { id: DefId(99), name: "novelty".into(), speed, mounts, ..defs[4].clone() });
    weapons.push(WeaponDef { id: WeaponId(1), ..weapon });
    Catalog::new(defs, weapons).get(DefId(99)).clone()
}

#[test]
fn custom_params_change_what_a_weapon_does() {
    let cases = [
        ("", 50.0, None),
        ("script_reload=5 script_burst=2", 20.0, None),
        ("stats_damage=200", 200.0, None),
        ("is_capture", 0.0, Some((Effect::Capture, 50.0))),
        ("disarmdamagemult=3 disarmdamageonly", 0.0, Some((Effect::Disarm, 150.0))),
        ("disarmdamagemult=3 disarmdamageonly=0", 50.0, Some((Effect::Disarm, 150.0))),
        ("timeslow_damagefactor=2", 50.0, Some((Effect::Slow, 100.0))),
        ("timeslow_onlyslow", 0.0, Some((Effect::Slow, 50.0))),
        ("timeslow_damage=70", 50.0, Some((Effect::Slow, 70.0))),
        ("extra_damage=600", 50.0, Some((Effect::Stun, 600.0))),
    ];
    for (text, dps, effect) in cases {
        let kind = bot(50.0, WeaponDef { params: params(text), ..gun(300.0) });
        let view = &kind.arms.weapons[0].view;
        assert_eq!((kind.range, kind.damage_per_second), (300.0, dps), "{text}");
        assert_eq!(view.effect.map(|effect| (effect, view.effect_dps)), effect, "{text}");
    }
    assert!(!bot(50.0, WeaponDef { params: params("bogus"), ..gun(300.0) }).is_armed());
}

#[test]
fn a_new_unit_gets_a_role_from_its_figures() {
    let roles = [
        bot(120.0, gun(200.0)),
        bot(50.0, gun(500.0)),
        bot(50.0, WeaponDef { splash: 90.0, ..gun(280.0) }),
        bot(50.0, gun(280.0)),
        bot(50.0, WeaponDef { stuns: true, ..gun(280.0) }),
    ];
    assert_eq!(
        roles.map(|kind| kind.role),
        [Role::Raider, Role::Skirmisher, Role::Riot, Role::Assault, Role::Disabler]
    );
    let catalog = Catalog::new(defs(), init().weapons);
    assert_eq!(
        [BOMBER, FLAK, PAD, PLATE, SILO, TRANSPORT].map(|id| catalog.get(id).role),
        [Role::Bomber, Role::AntiAir, Role::Support, Role::Factory, Role::Superweapon, Role::Transport]
    );
}

#[test]
fn a_commander_with_a_field_factory_is_no_maker_of_units() {
    let mut defs = defs();
    defs[0].build_options.push(RAIDER);
    defs[0].params.extend(params("field_factory"));
    let catalog = Catalog::new(defs, Vec::new());
    assert!(catalog.get(COMMANDER).builds(catalog.get(MEX)) && !catalog.get(COMMANDER).builds(catalog.get(RAIDER)));
}

#[test]
fn a_light_transport_is_known_by_the_games_marks_where_the_engine_sets_no_limit() {
    let lifts = |transport: &str, cargo: &str| {
        let mut defs = defs();
        for def in &mut defs {
            def.mass = Some(100.0);
            def.hold = def.hold.map(|hold| spec::link::Hold { mass: 100_000.0, ..hold });
            def.params.extend(params(if def.id == TRANSPORT { transport } else { cargo }));
        }
        let catalog = Catalog::new(defs, Vec::new());
        catalog.get(TRANSPORT).can_lift(catalog.get(RAIDER))
    };
    assert!(lifts("islighttransport", "") && lifts("", "requireheavytrans"));
    assert!(!lifts("islighttransport", "requireheavytrans"));
}

fn upgrades(highest_level: Option<usize>) -> Upgrades {
    let module = |name: &str, title: &str, mut more: Value| {
        (more["name"], more["humanname"]) = (name.into(), title.into());
        more.as_object_mut().unwrap().entry("slottype").or_insert("module".into());
        more
    };
    let modules = json!([
        module("nullmodule", "No Module", json!({"emptymodule": true})),
        module("module_ablative_armor", "Plates", json!({"requirechassis": {"2": true}})),
        module("module_ablative_armor", "Plates", json!({"requirechassis": {"1": true}, "limit": 2})),
        module("module_heavy_armor", "Heavy", json!({"requireoneof": [2, 3]})),
        module("module_jump", "Jets", json!({"requirechassis": {"2": true}})),
        module("module_late", "Late", json!({"requirelevel": 3})),
        module("commweapon_beamlaser", "Beam Laser", json!({"slottype": "basic_weapon"})),
        module("commweapon_beamlaser_adv", "Beam Laser", json!({"slottype": "dual_basic_weapon"})),
    ]);
    let level = |kinds: [&str; 2]| json!({"upgradeslots": kinds.map(|kind| json!({"slotallows": {kind: true}}))});
    let levels = json!({"1": level(["module"; 2]), "2": level(["dual_basic_weapon", "module"])});
    let chassis = json!([{"name": "strike", "leveldefs": levels}]);
    Upgrades::new(from_value(modules).unwrap(), from_value(chassis).unwrap(), highest_level)
}

#[test]
fn modules_are_fitted_by_the_games_rules() {
    let fill = |level, owned: &[usize], names: &str, set| {
        let names: Vec<String> = names.split_whitespace().map(str::to_owned).collect();
        let fitting = Fitting { level, chassis: 1, modules: owned.to_vec() };
        upgrades(Some(3)).fill(&fitting, &names, set).map_err(|why| why.message)
    };
    assert_eq!(fill(0, &[], "ablative_armor heavy_armor", None), Ok(vec![3, 4]), "the one for its chassis");
    assert_eq!(fill(0, &[3], "", Some(ModuleSet::Fighter)), Ok(vec![3, 1]));
    assert_eq!(fill(1, &[7], "", Some(ModuleSet::Fighter)), Ok(vec![8, 3]), "a second gun");
    assert_eq!(fill(2, &[], "commweapon_beamlaser", None), Ok(vec![8, 1]), "higher levels repeat the last");
    for (level, owned, name, why) in [
        (0, &[][..], "heavy_armor", "heavy_armor needs ablative_armor first"),
        (0, &[], "jump", "jump does not fit a strike commander"),
        (0, &[], "late", "late needs a higher level"),
        (0, &[3, 3], "plates", "ablative_armor is limited to 2"),
        (0, &[], "beamlaser", "beamlaser needs a free basic_weapon slot at this level"),
        (3, &[], "", "this game's options allow no level above 4"),
    ] {
        assert_eq!(fill(level, owned, name, None), Err(why.into()));
    }
    let unread = Upgrades::unreadable(spec::error!(NotInstalled, "line 3 is wrong"));
    assert!(unread.fill(&Fitting::default(), &[], None).unwrap_err().message.ends_with(".lua: line 3 is wrong"));
}

#[test]
fn a_shot_that_leaves_something_behind_harms_only_if_that_does() {
    let burst = |left: &str| {
        let text = format!("spawns_name={left} damage_vs_shield=3400");
        bot(50.0, WeaponDef { params: params(&text), damages: vec![0.0001], salvo: 7.0, ..gun(300.0) }).burst()
    };
    assert_eq!((burst("turretlaser"), burst("energysolar")), (23_800.0, 0.0));
    assert_eq!(bot(50.0, WeaponDef { params: params("stats_burst_damage=8000"), ..gun(300.0) }).burst(), 8000.0);
}

#[test]
fn a_caretaker_that_lists_striders_is_no_factory() {
    let mut defs = defs();
    let (build_options, params) = (vec![RAIDER], [("strider_gated".into(), "bomber cloakraid".into())].into());
    defs.push(Def { id: DefId(99), build_power: 10.0, build_range: 500.0, build_options, params, ..Def::default() });
    let catalog = Catalog::new(defs, Vec::new());
    let caretaker = catalog.get(DefId(99));
    assert_eq!((caretaker.role, caretaker.builds(catalog.get(RAIDER))), (Role::Caretaker, false));
}

#[test]
fn an_order_that_the_game_does_not_list_is_refused_whole() {
    let mut game = game_with([own(2, FACTORY, 500, 300), own(3, BOMBER, 900, 900)]);
    game.offers(COMMANDER, &[cmd::LEVEL, cmd::SET_TARGET]);
    assert_eq!(game.obey(json!({"type": "produce", "units": 2, "mix": [{"name": "cloakraid"}]})).error, None);
    game.poll_orders();
    for (command, id) in [
        (json!({"type": "terraform", "units": "commander", "shape": "raise", "at": "base"}), cmd::RAISE),
        (json!({"type": "set_target", "units": "commander"}), cmd::CANCEL_TARGET),
        (json!({"type": "stop", "units": 2}), cmd::CLEAR_FACTORY),
    ] {
        let why = game.obey(command).error.unwrap();
        assert!(why.to_string().contains(&format!("in this game, which lists no command {id}")), "{why}");
    }
    assert!(game.poll_orders().is_empty() && game.standing.programmes.contains_key(&UnitId(2)));

    let fire = json!({"type": "manual_fire", "units": 3, "at": "centre"});
    assert!(game.obey(fire.clone()).error.is_some());
    game.offers(BOMBER, &[cmd::AIR_MANUAL_FIRE]);
    assert_eq!(game.obey(fire).error, None);
    assert!(matches!(game.actions(3)[0], Action::Command { id: cmd::AIR_MANUAL_FIRE, .. }));
}
