//! Cooperative scheduling: long computations are `async`, so that a caller can show progress or cancel them.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// A yield point that a long computation awaits between short chunks of work. It never affects the result.
pub trait Pace {
    /// Reports progress, and may suspend the computation. `fraction` estimates the proportion done, from 0 to 1.
    fn yield_progress(&self, fraction: f64) -> impl Future<Output = ()>;
}

/// A [`Pace`] that never suspends.
pub struct Unpaced;

impl Pace for Unpaced {
    async fn yield_progress(&self, _fraction: f64) {}
}

/// Yields through `pace`, always reporting `fraction`.
pub(super) struct FixedProgress<'a, P> {
    pub pace: &'a P,
    pub fraction: f64,
}

impl<P: Pace> Pace for FixedProgress<'_, P> {
    async fn yield_progress(&self, _: f64) {
        self.pace.yield_progress(self.fraction).await;
    }
}

/// Polls `computation` to completion on this thread. It spins, so it does not suit a future that waits for I/O.
pub fn finish<T>(computation: impl Future<Output = T>) -> T {
    let mut computation = pin!(computation);
    let mut context = Context::from_waker(Waker::noop());
    loop {
        if let Poll::Ready(output) = computation.as_mut().poll(&mut context) {
            return output;
        }
    }
}

/// Awaits `future` in a function of its own, for a loop of many short iterations.
///
/// A browser optimises the whole function around such a loop. Inlined into a tool's run, that takes up to 0.1 s, during
/// which the functions that do the work wait for the same compiler.
pub(crate) async fn run_outlined<F: Future>(future: F) -> F::Output {
    #[inline(never)]
    fn poll_future<F: Future>(future: Pin<&mut F>, context: &mut Context<'_>) -> Poll<F::Output> {
        future.poll(context)
    }
    let mut future = pin!(future);
    poll_fn(|context| poll_future(future.as_mut(), context)).await
}
