//! The autopilot's squads: who joins which, and when the main one attacks.

use crate::game::catalog::Domain;
use crate::game::standing::Standing;
use crate::game::standing::squad::{Brief, Squad};
use crate::game::world::{Unit, World};
use spec::observation::Role;
use spec::standing::{GameArea, Task};
use spec::{Frame, SECOND};

/// Scouts die, so one is sent no more often than this.
const SCOUT_EVERY: Frame = 75 * SECOND;

#[derive(Clone, Copy, PartialEq)]
enum Duty {
    Scout,
    Raid,
    Guard,
    Main,
}

impl Duty {
    const ALL: [Self; 4] = [Self::Scout, Self::Raid, Self::Guard, Self::Main];

    fn name(self) -> &'static str {
        match self {
            Self::Scout => "auto_scout",
            Self::Raid => "auto_raid",
            Self::Guard => "auto_guard",
            Self::Main => "auto_main",
        }
    }

    fn areas(self) -> &'static [GameArea] {
        match self {
            Self::Scout => &[GameArea::Scouting],
            Self::Raid => &[GameArea::Attack],
            Self::Guard => &[GameArea::Defence],
            Self::Main => &[GameArea::Defence, GameArea::Attack],
        }
    }
}

impl Standing {
    fn is_delegated(&self, duty: Duty) -> bool {
        duty.areas().iter().any(|&area| self.autopilot.mandate.has(area))
    }

    fn value_on(&self, world: &World, duty: Duty) -> f32 {
        self.squad(duty.name()).map_or(0.0, |squad| squad.value(world))
    }

    /// Its squads are its own again, for as long as their areas are.
    pub(super) fn recall_squads(&mut self) {
        self.autopilot.reasoning = None;
        for duty in Duty::ALL {
            let is_delegated = self.is_delegated(duty);
            if let Some(squad) = self.squad_mut(duty.name()) {
                squad.is_delegated = is_delegated;
            }
        }
    }

    pub(super) fn post_to_a_squad(&mut self, world: &World, unit: &Unit) {
        let is_fast = matches!(world.kind(unit).role, Role::Raider | Role::Scout);
        let army: f32 = Duty::ALL.iter().map(|&duty| self.value_on(world, duty)).sum();
        let has_room = |duty| {
            let value = self.value_on(world, duty);
            match duty {
                Duty::Scout => is_fast && value == 0.0 && world.frame >= self.autopilot.next_scout,
                Duty::Raid => {
                    let is_guarded = !self.is_delegated(Duty::Guard) || self.value_on(world, Duty::Guard) >= value;
                    is_fast && is_guarded && value < (400.0 + army * 0.12) * self.autopilot.mandate.aggression
                }
                Duty::Guard => is_fast && value < 400.0 + army * 0.07,
                Duty::Main => true,
            }
        };
        let Some(duty) = Duty::ALL.into_iter().find(|&duty| self.is_delegated(duty) && has_room(duty)) else {
            return;
        };
        if duty == Duty::Scout {
            self.autopilot.next_scout = world.frame + SCOUT_EVERY;
        }
        if self.squad(duty.name()).is_none() {
            let mut squad = Squad::new(duty.name().into(), world.frame);
            squad.is_delegated = true;
            squad.set_brief(self.brief_for(duty, Task::Protect), world.frame);
            self.squads.push(squad);
        }
        if let Some(squad) = self.squad_mut(duty.name()) {
            squad.join(world, unit);
        }
    }

    fn brief_for(&self, duty: Duty, main_task: Task) -> Brief {
        let odds = 0.8 + self.autopilot.mandate.aggression * 0.6;
        let (task, fall_back_odds) = match duty {
            Duty::Scout => (Task::Scout, None),
            Duty::Raid => (Task::Raid, Some(odds - 0.2)),
            Duty::Guard => (Task::Protect, Some(1.3)),
            Duty::Main if main_task == Task::Protect => (main_task, Some(1.3)),
            Duty::Main => (main_task, Some(odds)),
        };
        let fall_back_odds = fall_back_odds.map(|odds| (odds * 100.0).round() / 100.0);
        Brief { task, fall_back_odds, repair_below: (duty == Duty::Main).then_some(0.35), ..Brief::default() }
    }

    pub(super) fn brief_the_squads(&mut self, world: &World) {
        let (main_task, reasoning) = self.decide(world);
        let is_ours = self.squad(Duty::Main.name()).is_some_and(|squad| squad.is_delegated);
        self.autopilot.reasoning = is_ours.then_some(reasoning);
        for duty in Duty::ALL {
            let brief = self.brief_for(duty, main_task);
            if let Some(squad) = self.squad_mut(duty.name()).filter(|squad| squad.is_delegated) {
                squad.set_brief(brief, world.frame);
            }
        }
    }

    fn decide(&mut self, world: &World) -> (Task, String) {
        let mandate = &self.autopilot.mandate;
        let ours = self.squad(Duty::Main.name()).map_or(0.0, |squad| squad.power(world));
        let theirs = world.enemy_army();
        let to_set_out = {
            // The enemy's army has never all been seen, and it grows while ours is on its way.
            let unseen = 600.0 + (world.frame / SECOND).min(900) as f32 * 3.0;
            theirs.max(unseen) * (1.6 - mandate.aggression)
        };
        let axis = world.axis();
        let centre = self.squad(Duty::Main.name()).and_then(|squad| squad.last_centre(world));
        let forwardness = centre.map_or(0.0, |centre| axis.forwardness(centre));
        let needed = match self.autopilot.is_attacking {
            // Out there it sees what it is up against, and the squad's own odds bring it back.
            true if forwardness > 0.55 => theirs * 0.5,
            true => to_set_out * 0.6,
            false => to_set_out,
        };
        let (may_attack, defends) = (mandate.has(GameArea::Attack), mandate.has(GameArea::Defence));
        self.autopilot.is_attacking = may_attack && ours >= needed;
        let inside = world.enemies.values().filter(|enemy| enemy.present && axis.forwardness(enemy.pos) < 0.4);
        let invaders = inside.map(|enemy| world.threat_at(Domain::Ground, enemy.pos, 200.0)).fold(0.0, f32::max);
        // From their half it would come too late, and newcomers wait at the front meanwhile.
        let all = self.value_on(world, Duty::Main);
        if defends && invaders > all * if forwardness > 0.6 { 0.6 } else { 0.25 } {
            (Task::Protect, format!("meets invaders worth {invaders:.0}"))
        } else if self.autopilot.is_attacking {
            (Task::Sweep, format!("attacks, against {theirs:.0} seen"))
        } else if may_attack {
            (Task::Protect, format!("holds until {needed:.0} of it is together"))
        } else {
            (Task::Protect, "holds".into())
        }
    }
}
