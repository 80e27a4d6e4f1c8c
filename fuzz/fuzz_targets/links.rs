//! A link that has been read once reads the same again, and so does a list of names.
#![no_main]

use reprise::form::list;
use reprise::link::Link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let link = Link::parse(text);
    assert_eq!(Link::parse(&link.to_string()), link);
    let known: Vec<String> = link.inputs().map(|input| input.0.to_owned()).collect();
    assert!(list::split_names(text, &known).iter().all(|name| !name.is_empty()));
});
