//! Who is making a request, and what that lets them do.

use crate::game::plans::Author;
use crate::record::Player;
use spec::tools::Rights;
use spec::{Result, fail};

/// No client can declare a name with a space in it.
const PERSON: &str = "the user";

#[derive(Debug, Clone)]
pub struct Caller {
    pub name: String,
    pub rights: Rights,
    /// Set if its token admits it to this seat alone.
    pub seat: Option<String>,
}

impl Caller {
    /// With all rights, in every seat.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), rights: Rights::Command, seat: None }
    }

    /// Whoever steers from the dashboard.
    pub fn person() -> Self {
        Self::named(PERSON)
    }

    pub fn playing_as(&self, name: &str) -> Player {
        Player { participants: [self.name.clone()].into(), ..Player::named(name) }
    }

    pub fn author(&self) -> Author {
        let (name, rights) = (self.name.clone(), self.rights.clone());
        Author { name, rights, is_bound: self.seat.is_some(), is_person: self.is_person(), is_approved: false }
    }

    pub fn may_see(&self, seat: &str) -> bool {
        self.seat.as_ref().is_none_or(|own| own == seat)
    }

    pub fn is_person(&self) -> bool {
        self.name == PERSON
    }

    pub fn may_command(&self) -> bool {
        matches!(self.rights, Rights::Command | Rights::Units(_) | Rights::Role { .. })
    }

    pub fn needs_full_rights(&self) -> Result<()> {
        if self.rights != Rights::Command {
            fail!(Forbidden, "only a participant who commands a whole seat may do that");
        }
        Ok(())
    }

    pub fn needs_whole_manager(&self) -> Result<()> {
        self.needs_full_rights()?;
        if let Some(seat) = &self.seat {
            fail!(Forbidden, "your token lets you only play seat {seat}, whose game has been started for you");
        }
        Ok(())
    }
}
