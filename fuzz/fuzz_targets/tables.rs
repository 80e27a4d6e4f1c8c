//! Any bytes give an error or a dataset whose every cell can be read.
#![no_main]

use std::rc::Rc;

use reprise::dataset::{
    self, Column, ColumnType, DecimalSeparator, Delimiter, ProgressHandle, ReadOptions, Recoding, Substitution,
};
use reprise::stats::pace::finish;

fn decode_options(selector: u8) -> ReadOptions {
    let headers = [None, None, Some(0), Some(2)];
    let decimals = [None, None, Some(DecimalSeparator::Point), Some(DecimalSeparator::Comma)];
    let mut options = ReadOptions {
        header: headers[usize::from(selector % 4)],
        decimal: decimals[usize::from(selector / 4 % 4)],
        ..ReadOptions::default()
    };
    if selector > 200 {
        options.missing = vec!["1".to_owned(), "a".to_owned()];
    }
    if selector.is_multiple_of(5) {
        options.delimiter = Some(Delimiter::Space);
    }
    if selector.is_multiple_of(7) {
        options.last_row = Some(u32::from(selector / 7));
        options.not_missing = vec!["NA".to_owned()];
    }
    options
}

fn assert_consistent(column: &Column, row_count: usize) {
    let missing_count = (0..row_count).filter(|&row| column.is_missing(row)).count();
    assert_eq!(missing_count, column.missing_count());
    column.suspected_codes();
    column.collect_text_profile();
    column.list_missing_texts();
    for row in 0..row_count {
        assert!(column.is_missing(row) || !column.text(row).is_empty());
        assert!(column.column_type() != ColumnType::Numbers || !column.number(row).is_infinite());
        if let Some(categories) = column.categories() {
            assert_eq!(categories.of(row).is_none(), column.is_missing(row));
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&selector, bytes)) = input.split_first() else {
        return;
    };
    let source = Rc::new(bytes.to_vec());
    let result = finish(dataset::read(
        source,
        decode_options(selector),
        ProgressHandle::default(),
    ));
    if let Ok(dataset) = result.dataset {
        let row_numbers = (0..dataset.row_count()).map(|row| dataset.get_row_number(row));
        assert!(row_numbers.is_sorted_by(|above, below| above < below));
        let last_row_number = dataset.get_row_number(dataset.row_count() - 1);
        assert!(
            decode_options(selector)
                .last_row
                .is_none_or(|limit| last_row_number <= limit)
        );
        let recoding = Recoding {
            substitution: Some(Substitution::Ratio2),
            is_text_missing: selector % 2 == 0,
            keeps_na: selector % 3 == 0,
        };
        for column in &dataset.columns {
            assert_consistent(&column.recode(recoding), dataset.row_count());
            assert_consistent(column, dataset.row_count());
        }
    }
});
