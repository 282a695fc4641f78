//! One player set against another.

use super::history::Listed;
use super::statistics::{Estimate, grouped};
use super::task::Fixture;
use indexmap::IndexMap;
use serde::Serialize;
use spec::result::Outcome;

#[derive(Serialize)]
pub struct Comparison {
    /// A scenario or the suite. Without one it is of ratings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    pub better: String,
    pub worse: String,
    pub difference: f64,
    pub margin: f64,
    pub within_noise: bool,
}

impl Comparison {
    /// Each player against the next best. `paired` gives a lead from games that both have played, where there are such.
    pub fn of_scores(
        within: &str,
        mut scores: Vec<(&String, Estimate)>,
        paired: impl Fn(&str, &str) -> Option<Estimate>,
    ) -> Vec<Self> {
        scores.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        let compare = |pair: &[(&String, Estimate)]| {
            let [better, worse] = [0, 1].map(|rank| pair[rank].0.clone());
            let lead = paired(&better, &worse).unwrap_or_else(|| pair[0].1.lead_over(pair[1].1));
            let (difference, margin) = (lead.mean, lead.margin());
            Self { within: Some(within.into()), better, worse, difference, margin, within_noise: difference <= margin }
        };
        scores.windows(2).map(compare).collect()
    }
}

/// The mean over the tasks of one player's lead in the games that both have played. Luck in the choice of a variant falls
/// on both, and so leaves the margin.
pub fn paired_lead<'a>(games: impl Iterator<Item = &'a Listed> + Clone, better: &str, worse: &str) -> Option<Estimate> {
    let scores = |player: &str| -> IndexMap<_, f64> {
        let own = games.clone().filter(|game| game.names[0] == player && game.played.outcome != Outcome::Void);
        let key = |it: &'a Fixture| (it.task(), it.variant, &it.map, it.number);
        own.map(|game| (key(&game.played.fixture), game.played.score_or_points())).collect()
    };
    let theirs = scores(worse);
    let leads = scores(better).into_iter().filter_map(|(key, own)| Some((key.0.clone(), own - theirs.get(&key)?)));
    let tasks: Vec<Estimate> = grouped(leads).values().map(|leads| Estimate::of_scores(leads)).collect();
    (!tasks.is_empty()).then(|| Estimate::mean_of(&tasks))
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { within, better, worse, difference, margin, within_noise } = self;
        let verdict = if *within_noise { "within noise" } else { "beyond noise" };
        let place = within.as_ref().map_or(String::new(), |name| format!(" in {name}"));
        write!(f, "{better} is {difference:.0} ± {margin:.0} above {worse}{place}: {verdict}")
    }
}
