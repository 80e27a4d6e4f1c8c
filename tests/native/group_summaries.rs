//! Totals, means and repeated names within a table, and the cases that only look like them.

use rand::RngExt;

use crate::support::*;

const LINK: &str = "evidence/models?response=y&kept=&entering=x";
const HEADER: &str = "id,site,x,y\n";
const NORTH: &str = "a,North,5,3\nb,North,2,5\nc,North,6,4\nd,North,4,7\n";
const SOUTH: &str = "e,South,3,2\nf,South,5,5\ng,South,9,8\nh,South,1,4\n";

#[track_caller]
fn assert_same_as_plain_table(body: &str) {
    println!("{body}");
    let expected = run_link_with_file(LINK, format!("{HEADER}{NORTH}{SOUTH}"));
    run_link_with_file(LINK, format!("{HEADER}{body}")).assert_same_values(&expected, &[]);
}

#[test]
fn a_summary_below_each_group_is_left_out() {
    for (north, south) in [
        (",North Total,17,19\n", ",South Total,18,19\n,Grand Total,35,38\n"),
        ("North,Total,17,19\n", "South,Total,18,19\n"),
        (
            "North Ergebnis,,17,19\n",
            "South Ergebnis,,18,19\nGesamtergebnis,,35,38\n",
        ),
        (",,17,19\n", ",,18,19\n"),
        ("Somme North,,17,19\n", "Somme South,,18,19\n"),
        (",North Итог,17,19\n", ",South Итог,18,19\n"),
        (",North 平均,4.25,4.75\n", ",South 平均,4.5,4.75\n"),
        ("Mean,,4.25,4.75\nSD,,1.71,1.71\n", "Mean,,4.5,4.75\nSD,,3.42,2.5\n"),
        (",North Average,4.25,4.75\n", ",South Average,4.5,4.75\n"),
        ("", "Mean North,,4.25,4.75\nMean South,,4.5,4.75\n"),
        ("", "Min,,1,2\nMax,,9,8\nRange,,8,6\n"),
    ] {
        assert_same_as_plain_table(&format!("{NORTH}{north}{SOUTH}{south}"));
    }
}

#[test]
fn a_summary_above_its_rows_is_left_out() {
    assert_same_as_plain_table(&format!("Subtotal,,17,19\n{NORTH}Subtotal,,18,19\n{SOUTH}"));
    assert_same_as_plain_table(&format!("All regions,,35,38\n{NORTH}{SOUTH}"));
    assert_same_as_plain_table(&format!("National average,,4.375,4.75\n{NORTH}{SOUTH}"));
}

#[test]
fn repeated_names_and_question_types_are_left_out() {
    assert_same_as_plain_table(&format!("{NORTH}{HEADER}{SOUTH}"));
    assert_same_as_plain_table(&format!(",Response,Open-Ended Response,Response\n{NORTH}{SOUTH}"));
}

#[test]
fn cases_of_a_category_with_a_summarys_name_stay() {
    for_each_seed(300, |rng| {
        let label = choose_option(rng, &["Total", "Average", "All of them", "Below average", "Not at all"]);
        let label_probability = choose_option(rng, &[0.03, 0.2, 0.5]);
        let max_value = choose_option(rng, &[1, 5, 50]);
        let row_count = rng.random_range(30..120);
        let mut file = "id,type,answer,detail\n".to_owned();
        for row in 0..row_count {
            // The last rows have rules of their own, which may ask. The detail is asked only of the other type.
            let has_label = row + 12 < row_count && rng.random_bool(label_probability);
            let (kind, detail) = if has_label { (label, "") } else { ("Partial", "left") };
            let lacks_id = !has_label && row + 12 < row_count && rng.random_bool(0.03);
            let id = if lacks_id { String::new() } else { format!("p{row}") };
            file += &format!("{id},{kind},{},{detail}\n", rng.random_range(0..=max_value));
        }
        let link = "rrt/survey?answer_type=quantity&answer=answer&scrambler_mean=1";
        assert_eq!(
            run_link_with_file(link, file.clone()).get("n_used"),
            f64::from(row_count),
            "{file}"
        );
    });
}

#[test]
fn a_measure_named_total_stays_although_it_has_no_unit() {
    let mut file = "measure,unit,x,y\n".to_owned();
    for index in 0..10 {
        file += &format!(
            "Total score,,{},{}\nWeight,kg,{},70\n",
            40 + index,
            90 - 3 * index,
            7 + index % 3
        );
    }
    run_link_with_file(LINK, file).assert_values(&[("n_used", "20")]);
}

#[test]
fn a_tally_below_an_empty_row_is_a_question() {
    let file = format!("{HEADER}{NORTH}{SOUTH},,,\n,North,4,\n,South,4,\n");
    run_link_with_file(LINK, file).assert_field_error("last_row", "Enter 9 to end the data");
}

#[test]
fn a_last_case_named_total_is_a_question() {
    let file = format!("{HEADER}{NORTH}{SOUTH}Total,South,10,9\n");
    run_link_with_file(LINK, file).assert_field_error("last_row", "Row 10 may be a summary");
}

#[test]
fn rows_like_the_first_stay_if_its_texts_are_values() {
    let file = "yes,no\nno,no\nyes,no\nyes,yes\nyes,no\n";
    run_link_with_file("rrt/survey?answer=yes&yes_means=yes", file).assert_values(&[("n_used", "4")]);
}

#[test]
fn a_tally_that_fills_every_column_is_a_question() {
    let cases = "x,y\n0,5\n0,2\n1,6\n0,4\n0,3\n1,7\n0,1\n0,5\n";
    run_link_with_file(LINK, format!("{cases}\n0,6\n1,2\n")).assert_field_error("last_row", "Row 11");
    run_link_with_file(LINK, format!("{cases}\n0,6\n1,3\n")).assert_values(&[("n_used", "10")]);
}

#[test]
fn the_means_of_many_groups_in_a_long_table_are_left_out() {
    const GROUP_SIZE: u32 = 70;
    let mut rng = reprise::stats::random::create_seeded_rng(1, &[]);
    let mut file = HEADER.to_owned();
    for group in 0..300 {
        let mut x_sum = 0;
        let mut y_sum = 0;
        for case in 0..GROUP_SIZE {
            let x: u32 = rng.random_range(0..50);
            let y: u32 = rng.random_range(0..50);
            file += &format!("{case},S{group},{x},{y}\n");
            x_sum += x;
            y_sum += y;
        }
        let compute_mean = |sum: u32| f64::from(sum) / f64::from(GROUP_SIZE);
        file += &format!(
            ",S{group} Average,{:.4},{:.4}\n",
            compute_mean(x_sum),
            compute_mean(y_sum)
        );
    }
    run_link_with_file(LINK, file).assert_values(&[("n_used", "21000")]);
}

#[test]
fn the_rows_of_the_subtotal_command_are_left_out_whatever_their_function() {
    for function in ["Count", "Max", "StdDev", "Total"] {
        let label_row = |group: &str| format!(",{group} {function},4,4\n");
        let [north, south, grand] = ["North", "South", "Grand"].map(label_row);
        assert_same_as_plain_table(&format!("{NORTH}{north}{SOUTH}{south}{grand}"));
        assert_same_as_plain_table(&format!("{grand}{north}{NORTH}{south}{SOUTH}"));
    }
    let file = format!("{HEADER}{NORTH}i,Colgate Total,4,4\n{SOUTH}Grand Total,,39,42\n");
    run_link_with_file(LINK, file).assert_values(&[("n_used", "9")]);
}

#[test]
fn summaries_of_unrounded_values_are_left_out() {
    for_each_seed(40, |rng| {
        let (label, divisor) = choose_option(rng, &[("Total", 1.0), ("Average", 20.0)]);
        let decimal_count = choose_option(rng, &[1, 2]);
        let mut file = HEADER.to_owned();
        for group in 0..4 {
            let mut x_sum = 0.0;
            let mut y_sum = 0.0;
            for case in 0..20 {
                let x: f64 = rng.random_range(0.0..50.0);
                let y: f64 = rng.random_range(0.0..50.0);
                file += &format!("{case},S{group},{x:.2},{y:.2}\n");
                x_sum += x / divisor;
                y_sum += y / divisor;
            }
            file += &format!(",S{group} {label},{x_sum:.decimal_count$},{y_sum:.decimal_count$}\n");
        }
        run_link_with_file(LINK, file).assert_values(&[("n_used", "80")]);
    });
}

#[test]
fn large_numbers_below_an_empty_row_are_a_question() {
    let file = format!("{HEADER}{NORTH}{SOUTH}\nF,x,19,21\nM,x,16,17\n");
    run_link_with_file(LINK, file).assert_field_error("last_row", "Row 11");
}

#[test]
fn one_outdated_total_among_many_is_left_out() {
    let mut file = HEADER.to_owned();
    for group in 0..12 {
        let totals = if group == 5 { "30,31" } else { "17,19" };
        file += &format!("{NORTH},S{group} Ergebnis,{totals}\n");
    }
    run_link_with_file(LINK, file).assert_values(&[("n_used", "48")]);
}

#[test]
fn thousands_of_subtotals_are_left_out_and_a_frequent_label_stays() {
    let mut rng = reprise::stats::random::create_seeded_rng(1, &[]);
    let mut plain = HEADER.to_owned();
    let mut with_subtotals = HEADER.to_owned();
    let mut with_category = HEADER.to_owned();
    for group in 0..2500 {
        let pairs: [(u32, u32); 4] = std::array::from_fn(|_| (rng.random_range(10..99), rng.random_range(10..99)));
        let rows = pairs.map(|(x, y)| format!("a,G{group},{x},{y}\n")).concat();
        let (x_sum, y_sum) = pairs.iter().fold((0, 0), |sums, (x, y)| (sums.0 + x, sums.1 + y));
        plain += &rows;
        with_subtotals += &format!("{rows},G{group} Ergebnis,{x_sum},{y_sum}\n");
        with_category += &format!("{rows}a,Total,{},{}\n", x_sum / 4, y_sum / 3);
    }
    run_link_with_file(LINK, with_subtotals).assert_same_values(&run_link_with_file(LINK, plain), &[]);
    run_link_with_file(LINK, with_category).assert_values(&[("n_used", "12500")]);
}

#[test]
fn long_files_that_were_joined_with_their_names_equal_one_file() {
    let rows: String = (0..15_000)
        .map(|row| format!("a,North,{}.5,{}\n", row % 997, row % 13))
        .collect();
    let expected = run_link_with_file(LINK, format!("{HEADER}{rows}{rows}"));
    for mark in ["", "\u{feff}"] {
        let file = format!("{mark}{HEADER}{rows}");
        run_link_with_file(LINK, file.repeat(2)).assert_same_values(&expected, &[]);
    }
}

#[test]
fn means_of_pairs_and_totals_rounded_to_a_whole_number_are_left_out() {
    let header = "group,x,y\n";
    let first = "A,25.39,20.45\nA,20.64,11.51\n";
    let second = "B,23.34,14.18\nB,24.69,17.86\n";
    let expected = run_link_with_file(LINK, format!("{header}{first}{second}"));
    for (first_summary, second_summary) in [
        ("A Mean,23.015,15.98", "B Mean,24.015,16.02"),
        ("A Total,46.0,32.0", "B Total,48.0,32.0"),
    ] {
        let file = format!("{header}{first}{first_summary}\n{second}{second_summary}\n");
        run_link_with_file(LINK, file).assert_same_values(&expected, &[]);
    }
}
