//! Results of earlier runs, keyed by the parameters that produced them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Identifies one cached computation. A slot holds only its latest result, which bounds the memory.
#[derive(PartialEq, Eq, Hash)]
struct Slot {
    entry_type: TypeId,
    index: usize,
}

struct CacheEntry<P, T> {
    params: P,
    output: Rc<T>,
}

/// The latest output for each pair of a parameter type and an output type.
#[derive(Default)]
pub struct Cache {
    entries: RefCell<HashMap<Slot, Box<dyn Any>>>,
}

impl Cache {
    /// Returns the output cached for `params`, or awaits `compute` and caches its output.
    ///
    /// `compute` must depend on `params` alone.
    pub async fn get_or_compute<P, T>(&self, params: &P, compute: impl Future<Output = T>) -> Rc<T>
    where
        P: Clone + PartialEq + 'static,
        T: 'static,
    {
        self.get_or_compute_at(0, params, compute).await
    }

    /// As [`Cache::get_or_compute`], for a run that repeats one computation with a different `index` each time.
    pub async fn get_or_compute_at<P, T>(&self, index: usize, params: &P, compute: impl Future<Output = T>) -> Rc<T>
    where
        P: Clone + PartialEq + 'static,
        T: 'static,
    {
        let slot = Slot {
            entry_type: TypeId::of::<CacheEntry<P, T>>(),
            index,
        };
        if let Some(output) = self.get_output(&slot, params) {
            return output;
        }
        // The outdated output is freed first, so that two large outputs are never in memory together.
        self.entries.borrow_mut().remove(&slot);
        let output = Rc::new(compute.await);
        let entry = CacheEntry {
            params: params.clone(),
            output: output.clone(),
        };
        self.entries.borrow_mut().insert(slot, Box::new(entry));
        output
    }

    /// Frees every entry, and with them any dataset that their parameters refer to.
    pub fn clear(&self) {
        self.entries.borrow_mut().clear();
    }

    fn get_output<P: PartialEq + 'static, T: 'static>(&self, slot: &Slot, params: &P) -> Option<Rc<T>> {
        let entries = self.entries.borrow();
        let entry = entries.get(slot)?.downcast_ref::<CacheEntry<P, T>>()?;
        if entry.params == *params {
            Some(entry.output.clone())
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Cache;
    use crate::stats::pace::finish;

    #[test]
    fn equal_params_reuse_the_output() {
        let cache = Cache::default();
        finish(cache.get_or_compute(&1_u32, async { "first" }));
        assert_eq!(*finish(cache.get_or_compute(&1_u32, async { "second" })), "first");
    }

    #[test]
    fn changed_params_recompute_the_output() {
        let cache = Cache::default();
        finish(cache.get_or_compute(&1_u32, async { "first" }));
        assert_eq!(*finish(cache.get_or_compute(&2_u32, async { "second" })), "second");
    }

    #[test]
    fn other_types_and_indices_do_not_evict_an_entry() {
        let cache = Cache::default();
        finish(cache.get_or_compute(&1_u32, async { "first" }));
        finish(cache.get_or_compute(&1_u64, async { "other type" }));
        finish(cache.get_or_compute_at(1, &2_u32, async { "other index" }));
        assert_eq!(*finish(cache.get_or_compute(&1_u32, async { "second" })), "first");
    }
}
