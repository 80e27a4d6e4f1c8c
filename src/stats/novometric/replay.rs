//! NOVOboot, from the R package ODA, replayed on R's own random stream.
//!
//! It serves to audit published results. Its model replicates come from one random subsample of the data only.

use rand_mt::Mt;

use super::{BootstrapConfig, BootstrapRun, Confusion, Replicates};
use crate::stats::Error;
use crate::stats::pace::Pace;

/// The multiplier of the linear congruential generator with which R's `set.seed` fills the state.
const SEED_MULTIPLIER: u32 = 69_069;
/// `set.seed` discards the seed and the next 51 values of that generator.
const DISCARDED_SEED_VALUE_COUNT: usize = 52;
/// The number of words in the state of MT19937.
const STATE_WORD_COUNT: usize = 624;
/// About a millisecond of work.
const DRAWS_PER_YIELD: u64 = 100_000;

/// A case is a byte with these two flags.
const ACTUAL_POSITIVE: u8 = 2;
const PREDICTED_POSITIVE: u8 = 1;

/// How R turns random words into an index: its `sample.kind`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RSampler {
    /// The default from R 3.6.
    Rejection,
    /// The default before R 3.6.
    Rounding,
}

/// R's default random number generator.
struct RStream {
    twister: Mt,
    sampler: RSampler,
}

impl RStream {
    /// Equivalent to `set.seed(seed)`.
    fn new(seed: u32, sampler: RSampler) -> Self {
        let next_value = |value: &u32| Some(value.wrapping_mul(SEED_MULTIPLIER).wrapping_add(1));
        let mut state_words = std::iter::successors(Some(seed), next_value).skip(DISCARDED_SEED_VALUE_COUNT);
        // `Mt` takes a state in the form of its outputs, which are the state's words tempered.
        let outputs: [u32; STATE_WORD_COUNT] =
            std::array::from_fn(|_| temper_word(state_words.next().unwrap_or_default()));
        Self {
            twister: Mt::from(outputs),
            sampler,
        }
    }

    /// Draws an index below `length`, as `R_unif_index` does.
    #[inline]
    fn draw_index(&mut self, length: usize) -> usize {
        if self.sampler == RSampler::Rounding {
            return ((u64::from(self.twister.next_u32()) * length as u64) >> 32) as usize;
        }
        let bit_count = length.next_power_of_two().trailing_zeros();
        loop {
            // R takes the upper 16 bits of each word.
            let bits =
                (0..=bit_count / 16).fold(0_u64, |bits, _| bits << 16 | u64::from(self.twister.next_u32() >> 16));
            let index = (bits & ((1 << bit_count) - 1)) as usize;
            if index < length {
                return index;
            }
        }
    }

    /// Fills `resample` from `cases`, with replacement. Kept out of the async caller, its state stays in registers.
    #[inline(never)]
    fn fill_resample(&mut self, resample: &mut [u8], cases: &[u8]) {
        resample.fill_with(|| cases[self.draw_index(cases.len())]);
    }

    /// Equivalent to `sample(cases)`.
    fn permute(&mut self, mut cases: Vec<u8>) -> Vec<u8> {
        (1..=cases.len())
            .rev()
            .map(|remaining_count| cases.swap_remove(self.draw_index(remaining_count)))
            .collect()
    }
}

/// The tempering transform of MT19937 (Matsumoto and Nishimura, 1998).
fn temper_word(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

/// Lists the cases of `table` in NOVOboot's order: TN, FN, FP, TP.
fn list_cases(table: Confusion) -> Vec<u8> {
    let repeat_case = |case: u8, count: u64| std::iter::repeat_n(case, count as usize);
    repeat_case(0, table.tn)
        .chain(repeat_case(ACTUAL_POSITIVE, table.fn_))
        .chain(repeat_case(PREDICTED_POSITIVE, table.fp))
        .chain(repeat_case(ACTUAL_POSITIVE | PREDICTED_POSITIVE, table.tp))
        .collect()
}

/// Counts TN, FP, FN and TP, with the actual labels of `actual_cases` and the predictions of `predicted_cases`.
///
/// The loop has no branch, so that it vectorises.
#[inline(never)]
fn count_cells(actual_cases: &[u8], predicted_cases: &[u8]) -> [u64; 4] {
    let mut actual_positive_count = 0_u32;
    let mut predicted_positive_count = 0_u32;
    let mut tp = 0_u32;
    for (&actual_case, &predicted_case) in actual_cases.iter().zip(predicted_cases) {
        let actual = u32::from(actual_case / ACTUAL_POSITIVE);
        let predicted = u32::from(predicted_case & PREDICTED_POSITIVE);
        actual_positive_count += actual;
        predicted_positive_count += predicted;
        tp += actual & predicted;
    }
    let fp = predicted_positive_count - tp;
    let fn_ = actual_positive_count - tp;
    let tn = actual_cases.len() as u32 - actual_positive_count - fp;
    [tn, fp, fn_, tp].map(u64::from)
}

/// Appends the ESS of `cells`, rounded to two decimals as NOVOboot does, unless an actual class is empty.
fn push_rounded_ess(values: &mut Vec<f64>, cells: [u64; 4]) {
    if let Ok(table) = Confusion::new(cells) {
        values.push((table.ess() * 100.0).round_ties_even() / 100.0);
    }
}

/// Reproduces NOVOboot's replicates for any seed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NovobootEmulator {
    config: BootstrapConfig,
    sampler: RSampler,
}

impl NovobootEmulator {
    /// The maximum of the resample size times the replicate count. One seed then takes several seconds.
    pub const MAX_DRAW_COUNT: u64 = 1_000_000_000;

    /// Creates an emulator of NOVOboot under the R version that `sampler` stands for.
    ///
    /// # Errors
    ///
    /// [`Error::SizeLimitExceeded`] if the resample size times the replicate count exceeds [`Self::MAX_DRAW_COUNT`].
    pub fn new(config: BootstrapConfig, sampler: RSampler) -> Result<Self, Error> {
        let draw_count = config.resample_size().saturating_mul(config.replicate_count());
        if draw_count > Self::MAX_DRAW_COUNT {
            return Err(Error::SizeLimitExceeded {
                parameter: "resample_size × replicate_count",
                size: draw_count,
                limit: Self::MAX_DRAW_COUNT,
            });
        }
        Ok(Self { config, sampler })
    }

    /// Runs the bootstrap as NOVOboot does after `set.seed(seed)`.
    pub async fn run_seed(&self, seed: u32, pace: &impl Pace) -> BootstrapRun {
        let resample_size = self.config.resample_size();
        let replicate_count = self.config.replicate_count();
        let replicates_per_yield = 1 + DRAWS_PER_YIELD / resample_size;
        let mut stream = RStream::new(seed, self.sampler);
        let cases = stream.permute(list_cases(self.config.table()));
        let subsample = &cases[..resample_size as usize];

        let mut resample = vec![0; subsample.len()];
        let mut predicted_resample = vec![0; subsample.len()];
        let mut chance_values = Vec::new();
        let mut model_values = Vec::new();
        // NOVOboot draws all of chance's replicates before the model's.
        for index in 0..2 * replicate_count {
            if index.is_multiple_of(replicates_per_yield) {
                pace.yield_progress(index as f64 / (2 * replicate_count) as f64).await;
            }
            if index < replicate_count {
                stream.fill_resample(&mut resample, &cases);
                stream.fill_resample(&mut predicted_resample, &cases);
                push_rounded_ess(&mut chance_values, count_cells(&resample, &predicted_resample));
            } else {
                stream.fill_resample(&mut resample, subsample);
                push_rounded_ess(&mut model_values, count_cells(&resample, &resample));
            }
        }
        let levels = self.config.levels();
        BootstrapRun {
            model: Replicates::from_values(model_values, levels.lower),
            chance: Replicates::from_values(chance_values, levels.upper),
            subsample_cells: Some(count_cells(subsample, subsample)),
        }
    }
}
