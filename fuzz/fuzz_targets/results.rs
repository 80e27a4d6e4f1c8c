//! Any text gives a report, in which every p-value is a probability.
#![no_main]

use reprise::link::Link;
use reprise::runtime::RunContext;
use reprise::runtime::Scheduler;
use reprise::tools::CATALOGUE;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report = Scheduler::new(CATALOGUE, RunContext::new(|| 0.0))
        .run_to_completion(Link::new("evidence/results").with("text", text))
        .report;
    for (key, number) in report
        .expect("a report")
        .keyed_numbers()
        .filter(|(key, _)| key.contains(':'))
    {
        assert!((0.0..=1.0).contains(&number.get()), "{key} is {number:?}");
    }
});
