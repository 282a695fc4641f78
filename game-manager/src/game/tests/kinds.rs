//! What follows from a def. The params are of the sorts that Zero-K gives its weapons.

use super::*;
use crate::game::catalog::{Catalog, Kind};
use crate::game::dialect::conditions::Fitting;
use crate::game::dialect::upgrades::Upgrades;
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

#[test]
fn modules_are_fitted_by_the_games_rules() {
    let tables = [
        "name=nullmodule slottype=module requirelevel=0 emptymodule=true",
        "name=module_ablative_armor slottype=module requirelevel=1 limit=2",
        "name=module_heavy_armor slottype=module requirelevel=1 requireoneof=module_ablative_armor",
        "name=module_jump slottype=module requirelevel=1 requirechassis=recon",
        "name=module_late slottype=module requirelevel=3",
        "name=strike maxnormallevel=1",
        "morphbasecost=0",
        "morphbasecost=50",
        "slotallows=module",
        "slotallows=module",
    ];
    let upgrades = Upgrades::read(&tables.map(params));
    let fill = |owned: &[usize], names: &str, set| {
        let names: Vec<String> = names.split_whitespace().map(str::to_owned).collect();
        upgrades.fill(&Fitting { level: 0, chassis: 1, modules: owned.to_vec() }, &names, set)
    };
    assert_eq!(fill(&[], "ablative_armor heavy_armor", None), Ok(vec![2, 3]));
    assert_eq!(fill(&[2], "", Some(ModuleSet::Fighter)), Ok(vec![2, 1]));
    assert_eq!(fill(&[], "heavy_armor", None).unwrap_err().message, "heavy_armor needs module_ablative_armor first");
    assert_eq!(fill(&[], "jump", None).unwrap_err().message, "jump does not fit a strike commander");
    assert_eq!(fill(&[], "late", None).unwrap_err().message, "late needs a higher level");
    assert!(
        Upgrades::default().fill(&Fitting::default(), &[], None).unwrap_err().message.contains("could not be read")
    );
}
