//! Means and shares, with confidence intervals that hold at any number of raids.

use std::{fmt, ops::AddAssign};

use serde::Serialize;

/// Standard errors on each side of a 95% interval.
const Z: f64 = 1.96;
/// The same for each of the six comparisons between four sides, so that all six together are right 95% of the time.
const Z_OF_SIX: f64 = 2.64;

/// A count, a sum and a sum of squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moments {
    pub count: u64,
    sum: u64,
    squares: u64,
}

impl Moments {
    pub fn of(value: u32) -> Self {
        Self { count: 1, sum: value.into(), squares: u64::from(value).pow(2) }
    }

    pub fn mean(self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    /// With one more value at each end of the range. A sample cannot show a rare outcome that it happened to miss, and
    /// without these its interval would be far too narrow.
    fn padded(mut self, most: u32) -> Self {
        self += Self::of(0);
        self += Self::of(most);
        self
    }

    fn variance_of_mean(self) -> f64 {
        let count = self.count as f64;
        (self.squares as f64 - self.sum as f64 * self.mean()).max(0.0) / (count - 1.0) / count
    }

    /// Whether its true mean is above another's beyond chance, given that it is one of six such comparisons.
    pub(super) fn is_clearly_above(self, other: Self, most: u32) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.padded(most));
        let error = (ours.variance_of_mean() + theirs.variance_of_mean()).sqrt();
        ours.mean() - theirs.mean() > student(Z_OF_SIX, ours.count.min(theirs.count) - 1) * error
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl FromIterator<u32> for Moments {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments += Self::of(value));
        moments
    }
}

/// Student's t for a normal quantile, by the first terms of the Cornish-Fisher series.
fn student(z: f64, freedom: u64) -> f64 {
    let freedom = freedom as f64;
    z + (z.powi(3) + z) / (4.0 * freedom) + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom)
}

/// A mean or a share, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The mean of values from 0 to `most`.
    pub fn mean(moments: Moments, most: u32) -> Self {
        let padded = moments.padded(most);
        let margin = student(Z, padded.count - 1) * padded.variance_of_mean().sqrt();
        let mean = moments.mean();
        Self {
            mean,
            low: (padded.mean() - margin).clamp(0.0, mean),
            high: (padded.mean() + margin).clamp(mean, most.into()),
        }
    }

    /// Wilson's interval for a share, in percent.
    pub fn share(hits: u32, count: u32) -> Self {
        let count = f64::from(count.max(1));
        let share = f64::from(hits) / count;
        let pad = Z * Z / count;
        let margin = Z * (share * (1.0 - share) / count + pad / (4.0 * count)).sqrt();
        let end = |margin: f64| (100.0 * (share + pad / 2.0 + margin) / (1.0 + pad)).clamp(0.0, 100.0);
        Self { mean: 100.0 * share, low: end(-margin), high: end(margin) }
    }
}

/// With the formatter's precision: `61.2 (59.8 to 62.6)`.
impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { mean, low, high } = self;
        let places = out.precision().unwrap_or(1);
        write!(out, "{mean:.places$} ({low:.places$} to {high:.places$})")
    }
}
