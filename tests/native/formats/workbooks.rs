//! xlsx, xls and ods.

use rust_xlsxwriter::{Format, Formula, IntoExcelData, Workbook, Worksheet};

use super::*;

/// A workbook with the columns `x` and `y`. `write_y` takes a row index from 1 to 4.
fn create_xlsx(write_y: impl Fn(&mut Worksheet, u32)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["x", "y"]).unwrap();
    for row in 1..=4 {
        sheet.write(row, 0, row * row).unwrap();
        write_y(sheet, row);
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn durations_are_seconds() {
    assert_eq!(list_numbers(&read_file("durations.xlsx"), "z")[..3], [61.0, 61.1, 61.2]);
    let link = "evidence/models?response=y&kept=&entering=z";
    run_link_with_file(link, load_file("durations.xlsx")).assert_values(&[("p_value", "0.784921")]);
}

#[test]
fn xls_and_ods_have_dates_times_and_merged_cells() {
    for name in ["times.xls", "times.ods"] {
        let dataset = read_file(name);
        assert_dates(&dataset);
        assert_eq!(list_numbers(&dataset, "time"), [61.0, 3600.0, 86_399.0], "{name}");
        assert_eq!(list_numbers(&dataset, "group"), [7.0; 3], "{name}");
    }
}

#[test]
fn hidden_rows_are_reported_and_can_be_excluded() {
    let notes = read_file("filtered.xlsx").import_notes.join(" ");
    assert!(notes.contains("hidden rows (7) are included"), "{notes}");
    run_link_with_file(MODELS_LINK, load_file("filtered.xlsx")).assert_values(&[("n_used", "20")]);
    run_link_with_file(
        &format!("{MODELS_LINK}&hidden_rows=exclude"),
        load_file("filtered.xlsx"),
    )
    .assert_values(&[("n_used", "13"), ("p_value", "1.1097e-07")]);
    run_link_with_file(&format!("{MODELS_LINK}&hidden_rows=some"), load_file("filtered.xlsx"))
        .assert_field_error("hidden_rows", "not one of the choices");

    let mut options = ReadOptions::default();
    options.sheet_options.hidden_rows = dataset::HiddenRows::Exclude;
    let dataset = read_bytes(load_file("times.ods"), options).unwrap();
    assert_eq!(list_row_numbers(&dataset), [2, 4]);
    assert_eq!(dataset.blank_rows, 0);
}

#[test]
fn each_sheet_of_an_xls_file_has_its_own_hidden_rows() {
    assert_eq!(read_file("filtered.xls").row_count(), 6);
    for (sheet, expected) in [("First", &[2, 4, 5, 6, 7][..]), ("Second", &[2, 3, 6])] {
        let mut options = ReadOptions {
            sheet: Some(sheet.to_owned()),
            ..ReadOptions::default()
        };
        options.sheet_options.hidden_rows = dataset::HiddenRows::Exclude;
        let dataset = read_bytes(load_file("filtered.xls"), options).unwrap();
        assert_eq!(list_row_numbers(&dataset), expected);
    }
}

#[test]
fn each_row_of_a_merged_range_has_its_value() {
    let dataset = read_file("merged.xlsx");
    assert_eq!(dataset.column("z").unwrap().categories().unwrap().counts, [10, 10]);

    let mut options = ReadOptions::default();
    options.sheet_options.merged_cells = dataset::MergedCells::FirstRow;
    let dataset = read_bytes(load_file("merged.xlsx"), options).unwrap();
    assert_eq!(dataset.column("z").unwrap().missing_count(), 16);
}

#[test]
fn a_formula_with_no_stored_value_is_not_zero() {
    // The writer stores 0 for a formula that is given no result.
    let create_file = |result: &str| {
        create_xlsx(|sheet, row| {
            match row {
                2 => sheet.write(row, 1, Formula::new("=A3+1").set_result(result)),
                _ => sheet.write(row, 1, row),
            }
            .unwrap();
        })
    };
    run_link_with_file(MODELS_LINK, create_file("")).assert_field_error("text:y", "formula with no stored value");
    run_link_with_file(&format!("{MODELS_LINK}&formulas=missing"), create_file("")).assert_values(&[("n_used", "3")]);
    run_link_with_file(MODELS_LINK, create_file("5")).assert_values(&[("n_used", "4")]);
}

#[test]
fn percent_cells_and_typed_percentages_share_a_scale() {
    let create_file = |number_format: &str| {
        create_xlsx(|sheet, row| {
            match row {
                1 => sheet.write(row, 1, "9.08%"),
                _ => sheet.write_with_format(
                    row,
                    1,
                    f64::from(row) / 8.0,
                    &Format::new().set_num_format(number_format),
                ),
            }
            .unwrap();
        })
    };
    for number_format in ["0.00%", "0.0%"] {
        let dataset = read_bytes(create_file(number_format), ReadOptions::default()).unwrap();
        assert_eq!(list_numbers(&dataset, "y"), [0.0908, 0.25, 0.375, 0.5]);
    }
    run_link_with_file(MODELS_LINK, create_file("0.00")).assert_field_error("response", "9.08%");
}

#[test]
fn percent_cells_beside_plain_percentages_are_not_fractions() {
    fn create_file(plain_number: impl IntoExcelData + Copy) -> Vec<u8> {
        create_xlsx(|sheet, row| {
            match row {
                1 => sheet.write(row, 1, plain_number),
                _ => sheet.write_with_format(row, 1, f64::from(row) / 8.0, &Format::new().set_num_format("0%")),
            }
            .unwrap();
        })
    }
    for file in [create_file(12.0), create_file("12")] {
        run_link_with_file(MODELS_LINK, file).assert_field_error("response", "“12” among percentages");
    }
    let dataset = read_bytes(create_file(0.12), ReadOptions::default()).unwrap();
    assert_eq!(list_numbers(&dataset, "y"), [0.12, 0.25, 0.375, 0.5]);
}

#[test]
fn percent_cells_of_xls_and_ods_follow_the_same_rules() {
    for name in ["percent.xls", "percent.ods"] {
        let dataset = read_file(name);
        assert_eq!(list_numbers(&dataset, "x"), [1.0, 4.0, 9.0, 16.0]);
        assert_eq!(list_numbers(&dataset, "typed"), [0.0908, 0.25, 0.375, 0.5]);
        assert_eq!(list_numbers(&dataset, "uniform"), [0.5, 0.25, 0.125, 0.75]);
        let link = "evidence/models?response=mixed&kept=&entering=x";
        run_link_with_file(link, load_file(name)).assert_field_error("response", "“12” among percentages");
    }
}

#[test]
fn a_chart_sheet_is_skipped() {
    assert!(read_file("chart-sheet-first.xlsx").column("y").is_some());
}

#[test]
fn a_truncated_workbook_is_refused() {
    for name in ["merged.xlsx", "times.xls", "times.ods"] {
        let bytes = load_file(name);
        run_link_with_file(MODELS_LINK, &bytes[..bytes.len() / 2])
            .assert_field_error("file", "not a readable workbook");
    }
}

#[test]
fn a_subtotal_within_a_sheet_is_not_an_empty_row() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["site", "x"]).unwrap();
    let rows = [("a", 3), ("b", 8), ("Subtotal", 11), ("c", 2), ("d", 7), ("e", 4)];
    for (row, (site, x)) in (1..).zip(rows) {
        sheet.write(row, 0, site).unwrap().write(row, 1, x).unwrap();
    }
    let dataset = read_bytes(workbook.save_to_buffer().unwrap(), ReadOptions::default()).unwrap();
    assert_eq!(list_row_numbers(&dataset), [2, 3, 5, 6, 7]);
    assert_eq!(dataset.blank_rows, 0);
}
