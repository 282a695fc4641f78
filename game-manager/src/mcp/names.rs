//! Gives each connection its participant name.

use crate::session::Caller;
use spec::tools::Identity;
use spec::{Result, error, fail, input};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

const LONGEST_NAME: usize = 40;

/// The names lent to connections that declared none, and how many hold each.
#[derive(Default)]
pub struct Names(Mutex<BTreeMap<String, usize>>);

impl Names {
    /// The client's own name, numbered if another connection has it and it is not `shared`. A
    /// client that comes back therefore gets the name that it had.
    pub fn lend(&self, client: &str, shared: bool) -> Caller {
        let stem: String = client.chars().filter(|c| is_allowed(*c)).take(LONGEST_NAME - 4).collect();
        let stem = if stem.is_empty() { "client".into() } else { stem.to_lowercase() };
        let mut lent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let numbered = stem.clone();
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{numbered}-{number}")));
        let name = names.find(|name| shared || !lent.contains_key(name)).unwrap_or(stem);
        *lent.entry(name.clone()).or_default() += 1;
        Caller::named(name)
    }

    /// Returns whether nobody holds the name any more.
    pub fn take_back(&self, name: &str) -> bool {
        let mut lent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let others = lent.remove(name).unwrap_or(1) - 1;
        lent.extend((others > 0).then(|| (name.to_owned(), others)));
        others == 0
    }
}

fn is_allowed(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

pub fn declared(identity: serde_json::Value) -> Result<Caller> {
    let Identity { name, rights } = serde_json::from_value(identity).map_err(|error| error!(Invalid, "{error}"))?;
    let name = input::tidy(&name).to_lowercase().replace(' ', "-");
    if !input::is_name_of(&name, LONGEST_NAME, "_-.") {
        fail!(
            Invalid,
            "a participant's name is 1 to {LONGEST_NAME} letters, digits, _ - or ., not {:?}",
            input::shorten(&name, 50)
        );
    }
    Ok(Caller { name, rights, seat: None })
}
