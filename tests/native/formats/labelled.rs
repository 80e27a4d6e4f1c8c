//! SPSS and Stata. The expected values are those that pyreadstat reads.

use super::*;

const SPSS_FILES: [&str; 3] = ["plain.sav", "bytecode.sav", "zlib.zsav"];
const STATA_FILES: [&str; 4] = ["v12.dta", "v13.dta", "v14.dta", "v15.dta"];
const SURVEY_LINK: &str = "rrt/survey?source=file&design=direct&answer=answer";

#[test]
fn numbers_labels_and_declared_missing_values_are_read() {
    for name in SPSS_FILES.into_iter().chain(STATA_FILES) {
        let dataset = read_file(name);
        assert_eq!(list_numbers(&dataset, "answer"), [1.0, 0.0, 1.0], "{name}");
        let expected_weights = [1.5, 0.300_000_000_000_000_04, 1e300, -2.25e-10, 151.0, 152.0];
        assert_eq!(list_numbers(&dataset, "weight"), expected_weights, "{name}");
        let answer = dataset.column("answer").unwrap();
        assert_eq!(answer.categories().unwrap().names[0], "Nein", "{name}");
        if !["v12.dta", "v13.dta"].contains(&name) {
            assert_eq!(answer.metadata.label.as_deref(), Some("Haben Sie geschummelt? 是否"));
            assert_eq!(list_texts(&dataset, "city")[..2], ["Zürich", "東京"], "{name}");
            // Only the SPSS files declare "NA" as missing.
            assert_eq!(
                dataset.column("city").unwrap().is_missing(3),
                SPSS_FILES.contains(&name)
            );
        }
    }
}

#[test]
fn a_link_gives_a_value_by_label_or_by_code() {
    for name in ["zlib.zsav", "v14.dta"] {
        for value in ["0", "nein"] {
            run_link_with_file(&format!("{SURVEY_LINK}&yes_means={value}"), load_file(name))
                .assert_values(&[("n_used", "3"), ("estimate", "0.333")]);
        }
    }
}

#[test]
fn a_label_never_selects_another_code() {
    let dataset = read_file("times.sav");
    let categories = dataset.column("group").unwrap().categories().unwrap();
    assert_eq!(categories.names, ["2 (code 1)", "1 (code 2)", "Yes, often"]);
    for (index, name) in categories.names.iter().enumerate() {
        assert_eq!(categories.find_index(name), Some(index));
        assert_eq!(categories.find_index(&(index + 1).to_string()), Some(index));
    }
}

#[test]
fn dates_are_text_and_times_are_seconds() {
    let spss = read_file("times.sav");
    assert_dates(&spss);
    assert_eq!(list_numbers(&spss, "time"), [61.0, 3600.0, 86_399.0]);
    assert_eq!(list_texts(&spss, "coded_date"), ["", "1970-01-01", ""]);

    let stata = read_file("times.dta");
    assert_dates(&stata);
    assert_eq!(list_texts(&stata, "month"), ["1955m3", "2024m2", "1999m12"]);
    assert_eq!(list_numbers(&stata, "score"), [0.1, 2.1315, 3.0]);
    assert_eq!(list_texts(&stata, "essay"), [&"é".repeat(3000), "", "b"]);
}

#[test]
fn the_spss_weight_variable_is_marked() {
    // The header's weight index counts variables from 1.
    const WEIGHT_INDEX_OFFSET: usize = 76;
    let mut bytes = load_file("plain.sav");
    bytes[WEIGHT_INDEX_OFFSET] = 2;
    let dataset = read_bytes(bytes, ReadOptions::default()).unwrap();
    let weights = dataset.columns.iter().filter(|column| column.metadata.is_weight);
    assert!(weights.map(|column| &column.name).eq(["weight"]));
}

#[test]
fn encodings_and_byte_orders_are_read_or_refused() {
    assert_eq!(list_texts(&read_file("cp1251.sav"), "S")[0], "Москва");
    for name in ["latin114.dta", "bigendian118.dta"] {
        let dataset = read_file(name);
        assert_eq!(list_texts(&dataset, "city"), ["Zürich", "Besançon"]);
        assert_eq!(list_numbers(&dataset, "n"), [1.0, -3.0]);
        assert_eq!(dataset.column("c").unwrap().categories().unwrap().names, ["no", "sí"]);
    }
    let options = ReadOptions {
        encoding: Some(encoding_rs::UTF_8),
        ..ReadOptions::default()
    };
    let dataset = read_bytes(load_file("utf8_in_117.dta"), options).unwrap();
    assert_eq!(list_texts(&dataset, "city")[0], "Zürich");
    run_link_with_file(MODELS_LINK, load_file("bigendian.sav")).assert_field_error("file", "big-endian");
}

#[test]
fn a_truncated_file_is_refused() {
    for name in SPSS_FILES.into_iter().chain(STATA_FILES) {
        let bytes = load_file(name);
        // The last bytes may be padding or a closing tag.
        for length in (20..bytes.len() - 30).step_by(23) {
            let result = read_bytes(bytes[..length].to_vec(), ReadOptions::default());
            assert!(
                matches!(result, Err(ReadError::Damaged { .. })),
                "{name} at {length} bytes"
            );
        }
    }
}
