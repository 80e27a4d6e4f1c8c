//! Links, forms, figures and exports: the behaviour that every tool shares.

use rand::RngExt;
use reprise::link::Link;
use reprise::report::{Axis, ColourRole, Figure, Shape};
use reprise::stats::random::SeededRng;
use reprise::tools::CATALOGUE;

use crate::support::*;

/// With a host's URL in front, a link of this length still fits a QR code of 77 modules.
const MAX_LINK_LENGTH: usize = 400;

fn generate_text(rng: &mut SeededRng) -> String {
    let characters = ['a', ' ', '+', '&', '=', '%', '#', '?', 'é', '😀', '\n'];
    let length = rng.random_range(0..8);
    (0..length).map(|_| choose_option(rng, &characters)).collect()
}

#[test]
fn any_text_round_trips_through_a_link() {
    for_each_seed(300, |rng| {
        let link = Link::new("rrt/test")
            .with("n", generate_text(rng))
            .with(&format!("x{}", generate_text(rng)), generate_text(rng));
        assert_eq!(Link::parse(&link.to_string()), link);
    });
}

#[test]
fn foreign_parameters_are_ignored_and_not_passed_on() {
    let result = run_link("rrt/test?n=30&yes=12&utm_source=lms&fbclid=x");
    result.assert_text_contains("12 yes answers of 30");
    assert_eq!(result.form_state.link("rrt/test").get("utm_source"), None);
}

#[test]
fn every_example_has_a_short_full_link_that_gives_the_same_numbers() {
    for example in CATALOGUE.iter().flat_map(|tool| tool.metadata().examples) {
        let result = run_link(&example.link.to_string());
        let full_link = result.form_state.link(example.link.route()).to_string();
        assert_eq!(run_link(&full_link).keys(), result.keys(), "{full_link}");
        assert!(full_link.len() < MAX_LINK_LENGTH, "{full_link}");
        for figure in result.report().figures() {
            assert!(
                !figure.caption.is_empty() && roxmltree::Document::parse(&render_figure(figure)).is_ok(),
                "{}",
                figure.id
            );
        }
    }
}

#[test]
fn each_bad_value_has_its_own_error_and_the_rest_stay_as_typed() {
    let result = run_link("rrt/test?n=abc&alpha=1.5&pi0=70%25&alternative=up");
    result.assert_field_error("n", "not a number. Enter a whole number from 1 to 10,000,000");
    result.assert_field_error("alpha", "above 0 and below 1");
    result.assert_field_error("alternative", "“up” is not one of the choices");
    assert_eq!(result.form_state.errors().count(), 3);
    assert_eq!(result.form_state.link("rrt/test").get("pi0"), Some("70%"));
}

#[test]
fn csv_holds_every_row_in_full() {
    let mut scheduler = create_scheduler();
    let result = run_link_in(&mut scheduler, "rrt/test?n=50000&yes=29200");
    let csv = export_table(&mut scheduler, "rp");
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!(rows.len(), 50_002);
    let cells: Vec<&str> = rows[29_201].split(',').collect();
    assert_eq!(cells[..2], ["29200", "Reject H₀"]);
    assert_close(cells[2].parse().unwrap(), result.get("rp_lower"), 1e-12);
}

#[test]
fn text_stays_text_in_svg() {
    let markup = "</text><script>alert(1)</script>\u{1}&";
    let figure = Figure::new("id", "", Axis::unit(markup), Axis::unit("y")).mark(
        markup,
        ColourRole::Null,
        Shape::Line(vec![(0.0, 0.0), (1.0, 1.0)]),
    );
    let text = render_figure(&figure);
    let document = roxmltree::Document::parse(&text).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("<script>")))
    );
}
