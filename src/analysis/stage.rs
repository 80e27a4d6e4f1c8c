//! Progress of a computation with several stages.

use std::cell::Cell;

use crate::stats::pace::Pace;

/// Reports the progress of stage `index` of `count` equal stages to `parent`.
pub struct StagePace<'a, P> {
    parent: &'a P,
    index: usize,
    count: usize,
}

impl<'a, P: Pace> StagePace<'a, P> {
    pub fn new(parent: &'a P, index: usize, count: usize) -> Self {
        Self { parent, index, count }
    }
}

impl<P: Pace> Pace for StagePace<'_, P> {
    async fn yield_progress(&self, fraction: f64) {
        self.parent
            .yield_progress((self.index as f64 + fraction) / self.count as f64)
            .await;
    }
}

/// Turns the progress of an unknown number of passes, each from 0 to 1, into one that only increases.
pub struct MultiPassPace<P> {
    parent: P,
    last_fraction: Cell<f64>,
    /// The part of the parent's progress that is left when the current pass starts.
    remaining_share: Cell<f64>,
}

impl<P: Pace> MultiPassPace<P> {
    /// Each pass covers this part of what is left, which suits a search of about four passes.
    const PASS_SHARE: f64 = 0.35;

    pub fn new(parent: P) -> Self {
        Self {
            parent,
            last_fraction: Cell::new(0.0),
            remaining_share: Cell::new(1.0),
        }
    }
}

impl<P: Pace> Pace for MultiPassPace<P> {
    async fn yield_progress(&self, fraction: f64) {
        if fraction < self.last_fraction.replace(fraction) {
            self.remaining_share.update(|share| share * (1.0 - Self::PASS_SHARE));
        }
        let remaining_share = self.remaining_share.get() * (1.0 - Self::PASS_SHARE * fraction);
        self.parent.yield_progress(1.0 - remaining_share).await;
    }
}
