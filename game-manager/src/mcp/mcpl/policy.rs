//! What we offer a host, and what it has allowed.

use serde_json::{Value, json};
use spec::mcpl::{Unavailable, Update, UpdateReceipt};
use spec::{Result, error};

pub const REGISTER: &str = "channels.register";
pub const LIFECYCLE: &str = "channels.lifecycle";
pub const PUBLISH: &str = "channels.publish";
pub const INCOMING: &str = "channels.incoming";
pub const PUSH: &str = "pushEvents";
pub const INJECT: &str = "contextHooks.beforeInference.inject.afterUser";

pub struct FeatureSet {
    pub name: &'static str,
    description: &'static str,
    uses: &'static [&'static str],
    pub rollback: bool,
}

pub const LOBBY: FeatureSet = FeatureSet {
    name: "lobby.games",
    description: "Start and stop games, use the online lobby, and hear of what happens outside your open channels",
    uses: &["tools", PUSH],
    rollback: false,
};
pub const PLAY: FeatureSet = FeatureSet {
    name: "game.play",
    description: "Play a game: its channel, its orders and its checkpoints",
    uses: &["tools", REGISTER, LIFECYCLE, PUBLISH, INCOMING],
    rollback: true,
};
pub const REPORT: FeatureSet = FeatureSet {
    name: "game.report",
    description: "The current report, added to the context before each inference",
    uses: &[INJECT],
    rollback: false,
};
pub const CHAT: FeatureSet = FeatureSet {
    name: "lobby.chat",
    description: "The online lobby's rooms, channels and private messages, each as a channel",
    uses: &[REGISTER, LIFECYCLE, PUBLISH, INCOMING],
    rollback: false,
};
pub const SETS: [FeatureSet; 4] = [LOBBY, PLAY, REPORT, CHAT];

const SWITCHED_OFF: &str = "NOTE: your host has switched off the feature set game.play, so no channel or event will \
    wake you. Play with game_wait. To change that in agent-framework, the user gives this server \
    enabledFeatureSets: [\"game.*\", \"lobby.*\"].";
const NOT_GRANTED: &str = "NOTE: your host has not granted channels.register and channels.incoming, so no channel or \
    event will wake you. Play with game_wait.";

/// `*` stands for exactly one segment.
fn matches(pattern: &str, path: &str) -> bool {
    pattern.split('.').count() == path.split('.').count()
        && pattern.split('.').zip(path.split('.')).all(|(wanted, part)| wanted == "*" || wanted == part)
}

fn covers(patterns: &[String], path: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, path))
}

#[derive(Debug, Clone)]
pub struct Policy {
    /// A host of MCPL 0.4 sends no grant, and allows what we advertise.
    is_0_4: bool,
    /// From 0.6 on there are none, and the report comes only in digests.
    has_hooks: bool,
    /// `None` until the host is ready.
    granted: Option<Vec<String>>,
    deselected: Vec<&'static str>,
}

impl Policy {
    pub fn new(host_version: &str) -> Self {
        let version: Vec<u32> = host_version.split('.').take(2).map_while(|part| part.parse().ok()).collect();
        Self { is_0_4: version == [0, 4], has_hooks: version < vec![0, 6], granted: None, deselected: Vec::new() }
    }

    fn offered(&self) -> impl Iterator<Item = &'static FeatureSet> {
        SETS.iter().filter(|set| self.has_hooks || set.name != REPORT.name)
    }

    /// mcpl-harness takes `featureSets` only as a list; other hosts only as a map.
    pub fn manifest(&self, as_list: bool) -> Value {
        let declare =
            |set: &FeatureSet| json!({"description": set.description, "uses": set.uses, "rollback": set.rollback});
        let named = |set: &FeatureSet| {
            let mut declared = declare(set);
            declared["name"] = set.name.into();
            declared
        };
        let sets: Value = if as_list {
            self.offered().map(named).collect()
        } else {
            self.offered().map(|set| (set.name, declare(set))).collect()
        };
        let mut manifest = json!({
            "version": if self.is_0_4 { "0.4" } else { "0.5" },
            "pushEvents": true,
            "channels": {"register": true, "lifecycle": true, "publish": true, "incoming": true},
            "featureSets": sets,
        });
        if self.has_hooks {
            let hook = if self.is_0_4 { json!(true) } else { json!({"inject": {"afterUser": true}}) };
            manifest["contextHooks"] = json!({"beforeInference": hook});
        }
        manifest
    }

    pub fn lack(&self) -> Option<&'static str> {
        if !self.selects(&PLAY) {
            Some(SWITCHED_OFF)
        } else if !self.grants(REGISTER) || !self.grants(INCOMING) {
            Some(NOT_GRANTED)
        } else {
            None
        }
    }

    pub fn initialized(&mut self) {
        if self.is_0_4 {
            self.granted
                .get_or_insert_with(|| SETS.iter().flat_map(|set| set.uses).map(|path| (*path).to_owned()).collect());
        }
    }

    pub fn grants(&self, capability: &str) -> bool {
        self.granted.as_ref().is_some_and(|granted| covers(granted, capability))
    }

    /// The host has not switched it off by name.
    pub fn selects(&self, set: &FeatureSet) -> bool {
        !self.deselected.contains(&set.name)
    }

    pub fn enables(&self, set: &FeatureSet) -> bool {
        self.selects(set) && set.uses.iter().all(|capability| self.grants(capability))
    }

    /// A channel method needs only its own capability, whatever else its set lacks.
    pub fn allows_channel(&self, capability: &str) -> bool {
        self.selects(&PLAY) && self.grants(capability)
    }

    /// A notification from a 0.5 host can only switch sets off.
    pub fn notified(&mut self, update: &Update) {
        if self.is_0_4 {
            self.deselected.retain(|name| !update.enabled.as_ref().is_some_and(|enabled| covers(enabled, name)));
        }
        let names = SETS.iter().map(|set| set.name).filter(|name| !self.deselected.contains(name));
        let disabled: Vec<_> =
            names.filter(|name| update.disabled.as_ref().is_some_and(|off| covers(off, name))).collect();
        self.deselected.extend(disabled);
    }

    /// A malformed update leaves nothing granted.
    pub fn requested(&mut self, update: Result<Update>) -> Result<UpdateReceipt> {
        let update = update.and_then(|update| {
            let granted = update.effective_capabilities.iter().flatten();
            match granted
                .into_iter()
                .find(|path| update.denied_capabilities.iter().flatten().any(|denied| denied == *path))
            {
                Some(path) => Err(error!(Invalid, "{path:?} is both granted and denied")),
                None => Ok(update.clone()),
            }
        });
        let update = update.inspect_err(|_| self.granted = Some(Vec::new()))?;
        if self.is_0_4 && update.effective_capabilities.is_none() {
            self.initialized();
        } else {
            self.granted = Some(update.effective_capabilities.clone().unwrap_or_default());
            let unlisted = |name: &&str| update.enabled.as_ref().is_some_and(|enabled| !covers(enabled, name));
            self.deselected = SETS.iter().map(|set| set.name).filter(unlisted).collect();
        }
        self.notified(&update);
        let lost = self.offered().filter(|set| !self.enables(set)).map(|set| Unavailable {
            feature_set: set.name,
            missing_capabilities: set.uses.iter().copied().filter(|capability| !self.grants(capability)).collect(),
            effect: "disabled",
            reason: (!self.selects(set)).then_some("not_selected"),
        });
        let unavailable_features: Vec<_> = lost.collect();
        Ok(UpdateReceipt {
            accepted: true,
            mode: (!unavailable_features.is_empty()).then_some("degraded"),
            unavailable_features,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(value: Value) -> Update {
        serde_json::from_value(value).unwrap()
    }

    fn granted(value: Value) -> (Policy, Value) {
        let mut policy = Policy::new("0.5");
        let receipt = policy.requested(Ok(update(value))).unwrap();
        (policy, json!(receipt))
    }

    #[test]
    fn a_star_is_one_segment_and_a_parent_is_not_its_leaves() {
        assert!(matches("channels.*", PUBLISH) && matches("*", PUSH) && matches("*.*.*.*", INJECT));
        assert!(!matches("channels", PUBLISH) && !matches("*", PUBLISH) && !matches("contextHooks.*", INJECT));
    }

    #[test]
    fn a_full_grant_gets_a_bare_receipt() {
        let (policy, receipt) = granted(json!({"effectiveCapabilities": ["*", "channels.*", INJECT]}));
        assert_eq!(receipt, json!({"accepted": true}));
        assert!(SETS.iter().all(|set| policy.enables(set)));
    }

    #[test]
    fn one_missing_capability_disables_its_set_and_no_other_channel_method() {
        let (policy, receipt) = granted(json!({"effectiveCapabilities": ["*", INJECT, REGISTER, LIFECYCLE, PUBLISH]}));
        let lost = ["game.play", "lobby.chat"]
            .map(|set| json!({"featureSet": set, "missingCapabilities": [INCOMING], "effect": "disabled"}));
        assert_eq!(receipt, json!({"accepted": true, "mode": "degraded", "unavailableFeatures": lost}));
        assert!(policy.allows_channel(PUBLISH) && !policy.allows_channel(INCOMING));
    }

    #[test]
    fn each_request_replaces_the_last_and_a_malformed_one_grants_nothing() {
        let (mut policy, _) = granted(json!({"effectiveCapabilities": ["*", "channels.*"], "enabled": ["lobby.*"]}));
        assert!(policy.enables(&LOBBY) && !policy.allows_channel(PUBLISH));
        policy.requested(Ok(update(json!({"effectiveCapabilities": ["channels.*"]})))).unwrap();
        assert!(!policy.enables(&LOBBY) && policy.allows_channel(PUBLISH));
        let both = update(json!({"effectiveCapabilities": [PUBLISH], "deniedCapabilities": [PUBLISH]}));
        assert!(policy.requested(Ok(both)).is_err() && !policy.grants(PUBLISH));
    }

    #[test]
    fn a_notification_only_narrows_unless_the_host_is_old() {
        for (version, back_on) in [("0.5", false), ("0.4", true)] {
            let mut policy = Policy::new(version);
            policy.initialized();
            policy.notified(&update(json!({"effectiveCapabilities": ["channels.*"], "disabled": ["game.play"]})));
            assert!(!policy.allows_channel(PUBLISH));
            policy.notified(&update(json!({"enabled": ["game.play"]})));
            assert_eq!(policy.allows_channel(PUBLISH), back_on);
        }
    }
}
