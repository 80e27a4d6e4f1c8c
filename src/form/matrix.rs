//! A confusion matrix pasted from a spreadsheet, a paper or a console.

use super::lowercase::convert_to_lowercase;
use super::matrix_labels::{AxisRole, find_positive_index, infer_row_role};
use super::matrix_parser::{PastedAxis, PastedTable, parse_table};

const PARSE_ERROR_MESSAGE: &str = "That paste is not clearly a 2×2 table. Copy just the four counts, laid out as here: \
                       actual classes in rows, negative first.";

/// One way to map a pasted table to TN, FP, FN and TP.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Interpretation {
    /// States what the labels left open, such as "Rows are the actual classes". Empty if they left nothing open.
    pub description: String,
    /// TN, FP, FN and TP, as pasted.
    pub cells: [String; 4],
}

/// The orientation of a pasted table.
#[derive(Clone, Copy)]
struct Orientation {
    row_role: AxisRole,
    positive_row: usize,
    positive_column: usize,
}

/// Every interpretation that the labels allow, or `None` for a paste that is a single value.
///
/// If there is more than one, the user must choose. Four counts with no labels fill the fields as laid out.
pub fn read(paste: &str) -> Option<Result<Vec<Interpretation>, &'static str>> {
    let lines: Vec<&str> = paste.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.len() < 2 && !paste.trim().contains('\t') {
        return None;
    }
    Some(
        parse_table(&lines)
            .map(|table| list_interpretations(&table))
            .ok_or(PARSE_ERROR_MESSAGE),
    )
}

fn list_interpretations(table: &PastedTable) -> Vec<Interpretation> {
    if table.rows.labels.is_none() && table.columns.labels.is_none() {
        let orientation = Orientation {
            row_role: AxisRole::Actual,
            positive_row: 1,
            positive_column: 1,
        };
        return vec![Interpretation {
            description: String::new(),
            cells: arrange_cells(table, orientation),
        }];
    }
    let known_role = infer_row_role(&table.rows, &table.columns);
    let known_row = find_positive_index(&table.rows);
    let known_column = find_positive_index(&table.columns);
    let mut interpretations = Vec::new();
    for row_role in known_role.map_or(vec![AxisRole::Actual, AxisRole::Predicted], |role| vec![role]) {
        for positive_row in known_row.map_or(vec![0, 1], |index| vec![index]) {
            // A class that has the same label on both axes is positive on both or on neither.
            let linked_column = known_column.or_else(|| find_matching_column(table, positive_row));
            for positive_column in linked_column.map_or(vec![0, 1], |index| vec![index]) {
                let mut statements = Vec::new();
                if known_role.is_none() {
                    statements.push(match row_role {
                        AxisRole::Actual => "Rows are the actual classes".to_owned(),
                        AxisRole::Predicted => "Rows are the predictions".to_owned(),
                    });
                }
                if known_row.is_none() {
                    statements.push(describe_positive(&table.rows, "row", positive_row));
                }
                if linked_column.is_none() {
                    statements.push(describe_positive(&table.columns, "column", positive_column));
                }
                let cells = arrange_cells(
                    table,
                    Orientation {
                        row_role,
                        positive_row,
                        positive_column,
                    },
                );
                interpretations.push(Interpretation {
                    description: statements.join(". "),
                    cells,
                });
            }
        }
    }
    interpretations
}

/// The index of the column that has the same label as row `row_index`.
fn find_matching_column(table: &PastedTable, row_index: usize) -> Option<usize> {
    let row_label = convert_to_lowercase(&table.rows.labels.as_ref()?[row_index]);
    table
        .columns
        .labels
        .as_ref()?
        .iter()
        .position(|label| convert_to_lowercase(label) == row_label)
}

fn describe_positive(axis: &PastedAxis, axis_name: &str, index: usize) -> String {
    match &axis.labels {
        Some(labels) => format!("The {axis_name} “{}” is positive", labels[index]),
        None => format!("The {} {axis_name} is positive", ["first", "second"][index]),
    }
}

/// TN, FP, FN and TP.
fn arrange_cells(table: &PastedTable, orientation: Orientation) -> [String; 4] {
    let Orientation {
        row_role,
        positive_row,
        positive_column,
    } = orientation;
    let true_negatives = table.counts[1 - positive_row][1 - positive_column].clone();
    let true_positives = table.counts[positive_row][positive_column].clone();
    let in_positive_row = table.counts[positive_row][1 - positive_column].clone();
    let in_positive_column = table.counts[1 - positive_row][positive_column].clone();
    match row_role {
        AxisRole::Actual => [true_negatives, in_positive_column, in_positive_row, true_positives],
        AxisRole::Predicted => [true_negatives, in_positive_row, in_positive_column, true_positives],
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    /// TN, FP, FN and TP of every table below.
    const EXPECTED: &str = "120 33 21 57";

    fn list_cells(paste: &str) -> Vec<String> {
        let interpretations = read(paste).unwrap().unwrap_or_else(|_| panic!("rejected: {paste}"));
        interpretations
            .iter()
            .map(|interpretation| interpretation.cells.join(" "))
            .collect()
    }

    #[test]
    fn unlabelled_counts_fill_the_fields_as_laid_out() {
        for paste in ["120\t33\r\n21\t57\r\n", "120, 33\n21, 57", " 120  33\n\n21 57"] {
            assert_eq!(list_cells(paste), [EXPECTED], "{paste}");
        }
        assert_eq!(list_cells("1,200 330\n2,100 570"), ["1,200 330 2,100 570"]);
    }

    #[test]
    fn role_and_class_labels_are_read_on_either_axis_and_in_the_corner() {
        let classes = [
            ("positive", "negative"),
            ("+", "−"),
            ("+", "-"),
            ("present", "absent"),
            ("+ve", "-ve"),
        ];
        for actual in [
            "Actual",
            "Condition",
            "Disease",
            "Reference",
            "Truth",
            "Gold standard",
            "True",
            "Reference test",
        ] {
            for test in ["Test", "Predicted", "Screen", "Predicted condition"] {
                for (yes, no) in classes {
                    for paste in [
                        format!("\t{actual} {yes}\t{actual} {no}\n{test} {yes}\t57\t33\n{test} {no}\t21\t120"),
                        format!("\t{test} {no}\t{test} {yes}\n{actual} {yes}\t21\t57\n{actual} {no}\t120\t33"),
                        format!("{actual} {yes} {actual} {no}\n{test} {yes} 57 33\n{test} {no} 21 120"),
                        format!("\t{actual} {yes}\t{actual} {no}\n{yes}\t57\t33\n{no}\t21\t120"),
                        format!("\t{yes}\t{no}\n{test} {yes}\t57\t33\n{test} {no}\t21\t120"),
                        format!("{test} \\ {actual}\t{yes}\t{no}\n{yes}\t57\t33\n{no}\t21\t120"),
                        format!("{actual}/{test},{yes},{no}\n{yes},57,21\n{no},33,120"),
                        format!("{test}\t{yes}\t{no}\n{yes}\t57\t33\n{no}\t21\t120"),
                        format!("\t\t{actual}\t\n\t\t{yes}\t{no}\n{test}\t{yes}\t57\t33\n\t{no}\t21\t120"),
                    ] {
                        assert_eq!(list_cells(&paste), [EXPECTED], "{paste}");
                    }
                }
            }
        }
    }

    #[test]
    fn totals_titles_and_console_layouts_are_read() {
        for paste in [
            "Actual positive, Actual negative\nTest positive 57, 33\nTest negative 21, 120",
            "\tPredicted yes\tPredicted no\tTotal\nActual yes\t57\t21\t78\nActual no\t33\t120\t153\nTotal\t90\t141\t231",
            "\tDisease\tNo disease\nPositive\t57\t33\t90\nNegative\t21\t120\t141",
            "Screening test accuracy\n\tDisease +\tDisease -\nTest +\t57\t33\nTest -\t21\t120",
            "Test result\tDisease\t\tTotal\n\tPresent\tAbsent\t\nPositive\t57\t33\t90\nNegative\t21\t120\t141",
            "\"\";\"Actual 1\";\"Actual 0\"\n\"Predicted 1\";57;33\n\"Predicted 0\";21;120",
            // R's `table` names the rows in the corner. pandas' `crosstab` names the columns there.
            "          Reference\nPrediction  no yes\n       no  120  21\n       yes  33  57",
            "Predicted    0   1  All\nActual\n0          120  33  153\n1           21  57   78\nAll  141  90  231",
            "y_pred    0   1\ny_test\n0       120  33\n1        21  57",
        ] {
            assert_eq!(list_cells(paste), [EXPECTED], "{paste}");
        }
    }

    #[test]
    fn ambiguous_roles_give_both_orientations() {
        for paste in [
            "\t0\t1\n0\t120\t33\n1\t21\t57",
            "\tBiopsy +\tBiopsy −\nMRI +\t57\t21\nMRI −\t33\t120",
            "\tTest B +\tTest B −\nTest A +\t57\t21\nTest A −\t33\t120",
            "Actual\t+\t-\nTest +\t57\t21\nTest -\t33\t120",
            "Test accuracy\n\tYes\tNo\nYes\t57\t21\nNo\t33\t120",
            "Predicted → / Actual ↓\tYes\tNo\nYes\t57\t21\nNo\t33\t120",
        ] {
            assert_eq!(list_cells(paste), [EXPECTED, "120 21 33 57"], "{paste}");
        }
    }

    #[test]
    fn an_unknown_positive_class_gives_each_candidate() {
        let paste = "Actual\tdog\tcat\ncat\t21\t57\ndog\t120\t33";
        assert_eq!(list_cells(paste), [EXPECTED, "57 21 33 120"]);
        assert_eq!(
            read(paste).unwrap().unwrap()[0].description,
            "The row “cat” is positive"
        );
        assert_eq!(
            list_cells("Test positive\t57\t33\nTest negative\t21\t120"),
            [EXPECTED, "21 57 120 33"]
        );
        assert_eq!(
            list_cells("\tHealthy\tNot healthy\nTest +\t33\t57\nTest -\t120\t21").len(),
            2
        );
    }

    #[test]
    fn other_shapes_are_rejected() {
        for paste in [
            "1\t2\t3\t4",
            "54\t6\t60\n10\t30\t40\n64\t36\t100",
            "\ta\tb\tc\na\t5\t6\t7\nb\t8\t9\t3\nc\t4\t5\t6",
            "\tyes\tno\nyes\t5\t6\nno\t8\t9\nunsure\t4\t5",
            "Disease No disease\nTest + 57 33\nTest - 21 120",
        ] {
            assert!(read(paste).unwrap().is_err(), "{paste}");
        }
        assert_eq!(read("1,200\n"), None);
    }
}
