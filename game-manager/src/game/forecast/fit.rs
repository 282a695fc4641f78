//! What a unit's figures do not say about a fight. None of it is about any one unit, and one set serves every game.
//! `cargo run --release --example forecast -- fit` finds the values from staged fights.

use crate::game::numbers::numbers;

numbers! {
    Fit {
        /// The depth of a group, in elmos and for each elmo of its radius when packed.
        depth = 41.8 in 5.0 to 300.0,
        depth_of_crowd = 0.08 in 0.0 to 4.0,
        /// The seconds of their speed by which aircraft are out of place.
        sway = 1.54 in 0.0 to 3.0,
        /// The share of that radius by which its nearest units are nearer than its middle.
        front = 0.695 in 0.0 to 2.0,
        /// The share of its range at which a group stops: as a rule, when it is outranged, and when it keeps away.
        stop = 0.66 in 0.2 to 1.1,
        stop_outranged = 0.908 in 0.0 to 1.1,
        stop_kiting = 0.867 in 0.4 to 1.2,
        /// Shares of its speed: coming on, and backing away on the ground and in the air.
        advance = 0.739 in 0.4 to 1.2,
        retreat = 0.891 in 0.0 to 1.2,
        retreat_in_air = 0.821 in 0.0 to 1.2,
        /// How far it can back away before something is in its way.
        room = 691.0 in 100.0 to 3000.0,
        /// It keeps away from what has less than this share of its range, and does so best with this much to spare.
        kites_below = 1.13 in 0.4 to 1.3,
        kiting_margin = 0.43 in 0.01 to 0.8,
        /// The speed that a jump adds.
        jump = 0.096 in 0.0 to 2.0,
        /// The share of a burst that weapons have ready as they come into range.
        first_volley = 1.19 in 0.0 to 1.5,
        /// The share of its speed that a target is off the aim by: under way, dodging, and flying.
        drift = 0.253 in 0.0 to 1.5,
        dodge = 0.325 in 0.0 to 1.5,
        dodge_in_air = 0.162 in 0.0 to 2.0,
        /// The speed at which a unit dodges half as well as it might.
        nimble = 62.0 in 0.0 to 400.0,
        /// How much of that a guided shot misses by, and how much longer a lobbed one flies.
        homing = 0.395 in 0.0 to 1.0,
        lob = 1.39 in 0.5 to 4.0,
        scatter = 1.25 in 0.0 to 2.0,
        /// The error of a shot at a radar contact, in elmos.
        blind = 233.0 in 0.0 to 300.0,
        /// A target's radius, as a share of its footprint.
        body = 0.868 in 0.2 to 1.5,
        /// The seconds by which any weapon lags behind a target that moves.
        tracking = 0.046 in 0.0 to 1.5,
        /// The share of misses that hit another in a crowd, and the size of crowd at which half as many do.
        stray = 0.036 in 0.0 to 1.0,
        crowd = 45.0 in 1.0 to 80.0,
        /// The further victims of splash, for each cell of a crowd that it covers, and the power of its radius by which
        /// that grows; and of a shot that pierces.
        splash = 1.38 in 0.0 to 8.0,
        splash_growth = 1.75 in 0.5 to 2.5,
        spacing = 1.9 in 0.0 to 150.0,
        pierce = 0.875 in 0.0 to 4.0,
        /// Harm that counts, as shares: of fire left burning, of a ray that fades, and against aircraft from what is not made for them.
        burning = 0.552 in 0.0 to 2.0,
        fading = 0.314 in 0.1 to 1.0,
        upwards = 0.646 in 0.1 to 1.5,
        /// The radius within which fire that is left burning does harm, as a share of the splash.
        blaze = 3.38 in 0.2 to 5.0,
        /// The share of the overkill of a beam that goes on into others.
        sweep = 0.267 in 0.0 to 0.8,
        /// The bursts wasted on each kill.
        overkill = 0.682 in 0.0 to 2.0,
        /// How much a crowd is in its own way: for flat shots that spare friends, for slow ones that arc, and for the rest.
        blocking = 2.34 in 0.0 to 8.0,
        blocking_arcs = 2.47 in 0.0 to 6.0,
        jostling = 1.1 in 0.0 to 4.0,
        /// Choosing a target: the distance within which all are alike, the count that draws half the fire that a
        /// host would, and the powers of its worth for its health and of how well the weapon suits it.
        nearness = 640.0 in 10.0 to 2000.0,
        notice = 5.02 in 0.05 to 40.0,
        greed = 1.8 in -1.0 to 2.0,
        thrift = 1.8 in -1.0 to 2.0,
        /// The units' worth of health that is lost in wounds and not in deaths, and that at which half of it is left.
        wounds = 0.412 in 0.0 to 3.0,
        last_gasp = 0.188 in 0.02 to 3.0,
        /// How much of slowing and of stunning takes hold, and the seconds that each lasts beyond the weapon's own.
        slowing = 0.549 in 0.0 to 4.0,
        slow_seconds = 33.1 in 1.0 to 60.0,
        stunning = 0.326 in 0.0 to 3.0,
        stun_seconds = 7.23 in 0.0 to 30.0,
        /// What a capture is worth beside a kill, and the harm a second that throwing does for each metal of the thrower.
        capture = 1.42 in 0.2 to 5.0,
        throwing = 0.006 in 0.0 to 0.5,
        /// The share of shots that a charged shield stops: for its bearer and for others. Half as many at this charge.
        shielding = 0.281 in 0.2 to 1.3,
        doming = 0.673 in 0.0 to 1.3,
        low_charge = 0.355 in 0.01 to 1.0,
        /// The charge that a shield spends for each harm that it prevents, since it stops misses too.
        shield_cost = 1.58 in 0.7 to 4.0,
        /// The seconds for which a shot shows a cloaked unit, and how much it is shot at when hidden.
        shown_seconds = 3.32 in 0.5 to 20.0,
        hidden = 0.684 in 0.0 to 1.0,
        /// How much the odds are drawn towards the ratio of the costs, which stands for all that the figures leave out.
        humility = 0.186 in 0.0 to 0.7,
        /// Twice the chance below which a side is expected to be left with nothing.
        hedge = 0.115 in 0.0 to 1.0,
        /// How steeply the chance of a win follows the odds.
        certainty = 9.24 in 1.0 to 30.0,
    }
}
