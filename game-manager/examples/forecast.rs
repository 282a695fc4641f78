//! Judges the forecast by fights that the engine has played, or fits its numbers to them.
//!
//! `forecast judge|fit UNITS FIGHTS [UNITS FIGHTS ...]`. `UNITS` is the report of `game-manager doctor --game`, and
//! `FIGHTS` is what `python -m bench.forecast` writes for the same game.

use game_manager::game::catalog::Catalog;
use game_manager::game::forecast::Fit;
use game_manager::game::forecast::staged::{self, Score, Staged};
use std::time::Instant;

const GENERATIONS: usize = 150;
const PAIRS: usize = 12;
/// Each generation is judged on one of this many parts of the fights.
const PARTS: usize = 2;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (action, files) =
        arguments.split_first().ok_or_else(|| anyhow::anyhow!("say `judge` or `fit`, and the files"))?;
    let mut games = Vec::new();
    for pair in files.chunks_exact(2) {
        let fights: Vec<Staged> = serde_json::from_slice(&std::fs::read(&pair[1])?)?;
        games.push((staged::catalog(&std::fs::read_to_string(&pair[0])?)?, fights));
    }
    let fit = match action.as_str() {
        "judge" => Fit::USUAL,
        "fit" => search(&games)?,
        other => anyhow::bail!("say `judge` or `fit`, not {other:?}"),
    };
    for (catalog, fights) in &games {
        let began = Instant::now();
        let forecast = Score::of(catalog, fights, |ours, theirs| fit.meeting(ours, theirs))?;
        let seconds_each = began.elapsed().as_secs_f64() / fights.len() as f64;
        let cost_sum = Score::of_cost_sum(catalog, fights)?;
        println!("{}", serde_json::json!({"forecast": forecast, "cost_sum": cost_sum, "seconds_each": seconds_each}));
    }
    Ok(())
}

/// An evolution strategy with a spread for each number (separable NES). The score is too rough for gradients.
fn search(games: &[(Catalog, Vec<Staged>)]) -> anyhow::Result<Fit> {
    let numbers = Fit::USUAL.all();
    let fit_of = |values: &[f32]| {
        Fit::with(numbers.iter().zip(values).map(|(it, value)| (it.name, value.clamp(it.least, it.most))))
    };
    let badness = |values: &[f32], part: usize| -> anyhow::Result<f32> {
        let fit = fit_of(values)?;
        games.iter().try_fold(0.0, |sum, (catalog, fights)| {
            let fights = &fights[fights.len() / PARTS * part..][..fights.len() / PARTS];
            let score = Score::of(catalog, fights, |ours, theirs| fit.meeting(ours, theirs))?;
            Ok(sum + (score.surprise + 4.0 * score.error) * fights.len() as f32)
        })
    };
    let mut dice = fastrand::Rng::with_seed(1);
    let mut means: Vec<f32> = numbers.iter().map(|number| number.value).collect();
    let mut spreads: Vec<f32> = numbers.iter().map(|number| (number.most - number.least) / 14.0).collect();
    let weights: Vec<f32> = (1..=2 * PAIRS).map(|rank| ((PAIRS as f32 + 1.0) / rank as f32).ln().max(0.0)).collect();
    let all_weight: f32 = weights.iter().sum();
    for generation in 0..GENERATIONS {
        let mut trials = Vec::new();
        for _ in 0..PAIRS {
            let noise: Vec<f32> = means.iter().map(|_| (0..12).map(|_| dice.f32()).sum::<f32>() - 6.0).collect();
            for noise in [noise.iter().map(|it| -it).collect(), noise] {
                let values: Vec<f32> =
                    (0..means.len()).map(|index| means[index] + spreads[index] * noise[index]).collect();
                trials.push((badness(&values, generation % PARTS)?, noise));
            }
        }
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (index, number) in numbers.iter().enumerate() {
            let pull = |of: fn(f32) -> f32| -> f32 {
                let utility = |weight: &f32| weight / all_weight - 0.5 / PAIRS as f32;
                trials.iter().zip(&weights).map(|((_, noise), weight)| utility(weight) * of(noise[index])).sum()
            };
            means[index] = (means[index] + spreads[index] * pull(|noise| noise)).clamp(number.least, number.most);
            spreads[index] *= (0.08 * pull(|noise| noise * noise - 1.0) - 0.01).exp();
        }
    }
    for (number, value) in numbers.iter().zip(&means) {
        println!("{} = {value:.3}", number.name);
    }
    Ok(fit_of(&means)?)
}
