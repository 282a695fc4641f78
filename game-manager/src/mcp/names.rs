//! Gives each connection its participant name.

use crate::session::Caller;
use spec::input;
use spec::tools::{Identity, Rights};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

const LONGEST_NAME: usize = 40;

/// The names lent to connections that declared none.
#[derive(Default)]
pub struct Names(Mutex<BTreeSet<String>>);

impl Names {
    /// The client's own name, numbered if another connection has it. A client that comes back
    /// therefore gets the name that it had.
    pub fn lend(&self, client: &str) -> Caller {
        let stem: String = client.chars().filter(|c| is_allowed(*c)).take(LONGEST_NAME - 4).collect();
        let stem = if stem.is_empty() { "client".into() } else { stem.to_lowercase() };
        let mut lent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        Caller { name: names.find(|name| lent.insert(name.clone())).unwrap_or(stem), rights: Rights::Command }
    }

    pub fn take_back(&self, name: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(name);
    }
}

fn is_allowed(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

pub fn declared(identity: serde_json::Value) -> Result<Caller, String> {
    let Identity { name, rights } = serde_json::from_value(identity).map_err(|error| error.to_string())?;
    let name = name.trim().to_lowercase().replace(' ', "-");
    if name.is_empty() || name.len() > LONGEST_NAME || !name.chars().all(is_allowed) {
        return Err(format!(
            "a participant's name is 1 to {LONGEST_NAME} letters, digits, _ - or ., not {:?}",
            input::shorten(&name, 50)
        ));
    }
    Ok(Caller { name, rights })
}
