//! Win rates with intervals, and Bradley-Terry ratings on the Elo scale.

use nalgebra::{DMatrix, DVector};

/// Standard deviations on either side that hold 95%.
const Z: f64 = 1.96;
const MEAN_RATING: f64 = 1500.0;
/// Before any game. Without it, one who never loses would have no finite rating.
const PRIOR_DEVIATION: f64 = 400.0;
const LOGITS_PER_POINT: f64 = std::f64::consts::LN_10 / 400.0;

/// Wilson's 95% interval.
pub fn interval(successes: f64, trials: f64) -> (f64, f64) {
    let spread = Z * (successes * (trials - successes) / trials.max(1.0) + Z * Z / 4.0).sqrt();
    let (middle, whole) = (successes + Z * Z / 2.0, trials + Z * Z);
    ((middle - spread) / whole, (middle + spread) / whole)
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some((upper + values[(values.len() - 1) / 2]) / 2.0)
}

/// The chance that scores dealt at random to two groups would put the first at least this far ahead.
pub fn chance_of_lead(first: &[f64], second: &[f64]) -> f64 {
    const DEALS: u32 = 100_000;
    let (lead, mut all, mut random) =
        (first.iter().sum::<f64>(), [first, second].concat(), fastrand::Rng::with_seed(1));
    let as_good = (0..DEALS).filter(|_| {
        random.shuffle(&mut all);
        all[..first.len()].iter().sum::<f64>() >= lead
    });
    as_good.count() as f64 / f64::from(DEALS)
}

pub struct Ratings {
    pub points: Vec<f64>,
    covariance: DMatrix<f64>,
}

impl Ratings {
    /// A game is two entrants and the first one's score: 1, a half, or 0. Newton's method finds the likeliest ratings.
    pub fn fit(count: usize, games: &[(usize, usize, f64)]) -> Self {
        let prior = (PRIOR_DEVIATION * LOGITS_PER_POINT).powi(-2);
        let (mut strengths, mut covariance) = (DVector::zeros(count), DMatrix::zeros(count, count));
        for _ in 0..200 {
            let (mut slope, mut curvature) = (&strengths * -prior, DMatrix::from_diagonal_element(count, count, prior));
            for &(a, b, score) in games {
                let expected = 1.0 / (1.0 + f64::exp(strengths[b] - strengths[a]));
                for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                    slope[own] += sign * (score - expected);
                    curvature[(own, own)] += expected * (1.0 - expected);
                    curvature[(own, other)] -= expected * (1.0 - expected);
                }
            }
            covariance = curvature.try_inverse().expect("the prior makes it positive definite");
            let steps: DVector<f64> = &covariance * slope;
            let longest = steps.amax();
            strengths += steps / longest.max(1.0);
            if longest < 1e-9 {
                break;
            }
        }
        Self {
            points: strengths.iter().map(|strength| MEAN_RATING + strength / LOGITS_PER_POINT).collect(),
            covariance,
        }
    }

    /// Half the 95% interval of a rating, taken against the mean of all.
    pub fn margin(&self, index: usize) -> f64 {
        let covariance = &self.covariance;
        Z * (covariance[(index, index)] - 2.0 * covariance.row(index).mean() + covariance.mean()).sqrt()
            / LOGITS_PER_POINT
    }

    /// Half the 95% interval of the difference between two ratings.
    pub fn margin_between(&self, a: usize, b: usize) -> f64 {
        Z * (self.covariance[(a, a)] + self.covariance[(b, b)] - 2.0 * self.covariance[(a, b)]).sqrt()
            / LOGITS_PER_POINT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_sweep_of_four_against_four_comes_by_chance_once_in_70() {
        assert!((chance_of_lead(&[5.0, 6.0, 7.0, 8.0], &[1.0, 2.0, 3.0, 4.0]) - 1.0 / 70.0).abs() < 0.002);
        assert_eq!(chance_of_lead(&[1.0; 4], &[1.0; 4]), 1.0);
    }

    #[test]
    fn wilson_intervals_match_the_tables() {
        let rounded = |(low, high): (f64, f64)| ((low * 1000.0).round(), (high * 1000.0).round());
        assert_eq!(
            [interval(8.0, 10.0), interval(10.0, 10.0), interval(0.0, 0.0)].map(rounded),
            [(490.0, 943.0), (722.0, 1000.0), (0.0, 1000.0)]
        );
    }

    #[test]
    fn three_wins_in_four_are_191_points_once_the_prior_is_outweighed() {
        let ratings = Ratings::fit(2, &[(0, 1, 1.0), (0, 1, 1.0), (1, 0, 0.5), (0, 1, 0.5)].repeat(2500));
        assert!((ratings.points[0] - ratings.points[1] - 400.0 * 3f64.log10()).abs() < 0.1);
        assert!((ratings.margin_between(0, 1) - 7.86).abs() < 0.01 && (ratings.margin(0) - 3.93).abs() < 0.01);
    }
}
