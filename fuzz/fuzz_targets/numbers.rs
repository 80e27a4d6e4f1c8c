//! Whatever is read is finite, and reads back from how it is written.
#![no_main]

use reprise::number_parser;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(value) = number_parser::parse_real(text) {
        assert_eq!(
            number_parser::parse_real(&number_parser::format_significant(value, 17)),
            Ok(value)
        );
    }
    if let Ok(count) = number_parser::parse_count(text) {
        assert_eq!(number_parser::parse_count(&count.to_string()), Ok(count));
    }
    assert!(!number_parser::parse_ln(text).is_ok_and(f64::is_nan));
    reprise::form::matrix::read(text);
});
