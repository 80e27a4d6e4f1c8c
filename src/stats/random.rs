//! Seeded random numbers that are identical on every platform.

use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;

use super::dist::{Discrete, compute_backward_ratio, compute_forward_ratio};

/// The increment of SplitMix64: 2⁶⁴ divided by the golden ratio.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The crate's random number generator. Changing it would change the numbers behind shared links.
pub type SeededRng = rand::rngs::Xoshiro256PlusPlus;

/// Creates a generator for one use of `seed`. Different `keys` give independent streams.
pub fn create_seeded_rng(seed: u64, keys: &[u64]) -> SeededRng {
    let mut state = mix_bits(seed);
    for &key in keys {
        state = mix_bits(state.wrapping_add(GOLDEN_GAMMA) ^ mix_bits(key));
    }
    SeededRng::seed_from_u64(state)
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014), a bijection with full avalanche.
fn mix_bits(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Draws a binomial variate. `success_probability` is clamped to [0, 1], and NaN gives no successes.
pub fn sample_binomial(rng: &mut SeededRng, trial_count: u64, success_probability: f64) -> u64 {
    rand_distr::Binomial::new(trial_count, success_probability.clamp(0.0, 1.0))
        .map_or(0, |distribution| distribution.sample(rng))
}

/// Draws a variate by inversion, alternating outward from the mode. It takes about one standard deviation of steps.
pub fn sample_discrete(rng: &mut SeededRng, distribution: &impl Discrete) -> u64 {
    let support = distribution.support();
    let min = *support.start();
    let max = *support.end();
    let mode = distribution.mode();
    let mode_mass = distribution.pmf(mode).get();
    let mut low = mode;
    let mut low_mass = mode_mass;
    let mut high = mode;
    let mut high_mass = mode_mass;
    let mut remainder = rng.random::<f64>() - mode_mass;
    while remainder >= 0.0 && (low > min || high < max) {
        if high < max {
            high_mass *= compute_forward_ratio(distribution, high);
            high += 1;
            remainder -= high_mass;
            if remainder < 0.0 {
                return high;
            }
        }
        if low > min {
            low -= 1;
            low_mass *= compute_backward_ratio(distribution, low);
            remainder -= low_mass;
        }
    }
    // A remainder that outlasts the support is rounding error, and is assigned to the mode.
    if remainder < 0.0 { low } else { mode }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::dist::Hypergeometric;

    #[test]
    fn a_stream_depends_on_the_seed_and_on_the_order_of_the_keys() {
        let draw_first = |seed, keys: &[u64]| create_seeded_rng(seed, keys).random::<u64>();
        assert_eq!(draw_first(1, &[2, 3]), draw_first(1, &[2, 3]));
        assert_ne!(draw_first(1, &[2, 3]), draw_first(1, &[3, 2]));
        assert_ne!(draw_first(1, &[2, 3]), draw_first(2, &[2, 3]));
        assert_ne!(draw_first(1, &[]), draw_first(1, &[0]));
    }

    #[test]
    fn sample_discrete_follows_the_pmf() {
        const SAMPLE_SIZE: u32 = 20_000;
        let distribution = Hypergeometric::new(6, 9, 5).unwrap();
        let mut rng = create_seeded_rng(1, &[]);
        let mut counts = [0.0; 6];
        for _ in 0..SAMPLE_SIZE {
            counts[sample_discrete(&mut rng, &distribution) as usize] += 1.0;
        }
        for k in distribution.support() {
            let expected = f64::from(SAMPLE_SIZE) * distribution.pmf(k).get();
            let actual = counts[k as usize];
            assert!(
                (actual - expected).abs() < 4.0 * expected.sqrt(),
                "k = {k}: {actual} draws, expected {expected}"
            );
        }
    }
}
