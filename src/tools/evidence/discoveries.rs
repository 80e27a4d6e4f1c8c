//! `evidence/false-discoveries`: how many significant results come from true nulls.

use super::SOURCE;
use crate::analysis::evidence::discoveries::{
    DiscoveriesOutput, DiscoveriesParams, DiscoveryRule, PUBLISHED_GROUP_SIZES, SimulatedRates,
    compute_false_discovery_rates, simulate_false_discovery_rates,
};
use crate::form::{Form, FormResult};
use crate::report::{Axis, Cell, ColourRole, Figure, Metric, Number, Report, Shape, Table};
use crate::row;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::evidence::false_discovery::Experiments;
use crate::tools::common::fields::read_seed;
use crate::tools::common::format::{format_count, format_input, format_list};

pub const TOOL: Tool = Tool {
    route: "evidence/false-discoveries",
    name: "False discoveries",
    question: "How many “significant” results are false?",
    examples: &[
        Example::new("100 per group", "r=100"),
        Example::new("1,000 per group", "r=1000"),
        Example::new("p near 0.05", "r=50&effect=0.5&low=0.04&high=0.05"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

/// The limit on K × R, which bounds the run time for each group size.
const MAX_TOTAL_PAIR_COUNT: u64 = 100_000_000;

const SIMULATION_TASK: &str = "Simulating";

/// A pair of table columns, with the exact and the simulated rate of one rule.
struct RuleColumns {
    rule: DiscoveryRule,
    name: &'static str,
}

impl RuleColumns {
    const fn new(rule: DiscoveryRule, name: &'static str) -> Self {
        Self { rule, name }
    }
}

const SIGNIFICANT_COLUMNS: [RuleColumns; 2] = [
    RuleColumns::new(DiscoveryRule::BelowAlpha, "Unadjusted"),
    RuleColumns::new(DiscoveryRule::BelowPbic, "PBIC"),
];

const PUBLISHED_COLUMNS: [RuleColumns; 1] = [RuleColumns::new(DiscoveryRule::BelowPublishedPbic, "Published PBIC")];

const WINDOW_COLUMNS: [RuleColumns; 2] = [
    RuleColumns::new(DiscoveryRule::Window, "Unadjusted"),
    RuleColumns::new(DiscoveryRule::WindowBelowPbic, "PBIC"),
];

async fn run(form: &Form, context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let mut output = compute_false_discovery_rates(&params);
    let group_sizes = params.list_simulated_sizes();
    for (index, &group_size) in group_sizes.iter().enumerate() {
        let resized = params.with_group_size(group_size);
        let simulation = async {
            if index == 0 {
                context
                    .publish_partial_report(SIMULATION_TASK, build_report(&output))
                    .await;
            }
            let pace = context
                .progress_scope(SIMULATION_TASK, index as u64, group_sizes.len() as u64)
                .with_partial_report(|| build_report(&output));
            simulate_false_discovery_rates(&resized, &pace).await
        };
        let rates = context
            .cache
            .get_or_compute_at(get_cache_index(group_size), &resized, simulation)
            .await;
        output.set_simulated_rates(group_size, *rates);
    }
    Ok(build_report(&output))
}

/// Each published size has its own cache entry, so that a change of r repeats only one simulation.
fn get_cache_index(group_size: u64) -> usize {
    let index = PUBLISHED_GROUP_SIZES.iter().position(|&size| size == group_size);
    index.unwrap_or(PUBLISHED_GROUP_SIZES.len())
}

pub fn read_params(form: &Form) -> FormResult<DiscoveriesParams> {
    form.begin_group("The experiments");
    form.add_remark(
        "about",
        "Each compares two groups by a t test. In half of them H₀ is true.",
    );
    let group_size = form
        .count("r", "Size of each group, r", 2..=1_000_000)
        .log_slider(5, 2000)
        .read_with_default(100);
    let effect = form
        .real("effect", "Real effect, in SDs", -10.0..=10.0)
        .slider(0.05, 1.5, 0.05)
        .read_with_default(0.25);
    form.begin_group("Results that count");
    let min_p = form
        .probability("low", "p above")
        .slider(0.0, 0.05, 0.001)
        .read_with_default(0.01);
    let alpha = form
        .level("high", "p at most")
        .ratio_slider(0.001, 0.2)
        .read_with_default(0.05);
    form.begin_group("Simulation");
    let seed = read_seed(form, "seed", "Seed", 1);
    form.begin_collapsed_group("More options");
    let pair_count = form
        .count("experiments", "Experiments of each kind, K", 1..=100_000)
        .read_with_default(4000);
    let batch_count = form.count("repeats", "Repeats, R", 1..=10_000).read_with_default(100);

    let effect = effect?;
    let min_p = min_p?;
    let alpha = alpha?;
    let pair_count = pair_count?;
    let batch_count = batch_count?;
    if effect == 0.0 {
        return Err(form.set_error(
            "effect",
            "With no real effect every null is true. Enter an effect other than 0.",
        ));
    }
    if min_p.get() >= alpha.get() {
        return Err(form.set_error("low", "The window is empty. Its lower end must be below its upper end."));
    }
    if pair_count * batch_count > MAX_TOTAL_PAIR_COUNT {
        let limit = Number::Count(MAX_TOTAL_PAIR_COUNT);
        return Err(form.set_error("repeats", format!("K × R may be at most {limit}.")));
    }
    Ok(DiscoveriesParams {
        experiments: form.check("r", Experiments::new(group_size?, effect))?,
        min_p: min_p.into(),
        alpha,
        pair_count,
        batch_count,
        seed: seed?,
    })
}

fn build_report(output: &DiscoveriesOutput) -> Report {
    let window = format_window(&output.params);
    let window_rate = get_exact_rate(output, DiscoveryRule::Window);
    let headline = format!("Of results with {window}, {window_rate} come from a true null.");
    let mut report = Report::new(headline, write_detail(output));
    report.add_metrics(build_metrics(output));
    report.add_figure(build_rates_figure(output));
    add_rate_tables(&mut report, output);
    report.methods = format!(
        "Following Sellke, Bayarri and Berger (2001, The American Statistician) and {SOURCE}, we considered \
         two-sample t tests with {} per group, half with no effect and half with an effect of {} standard \
         deviations. From the noncentral t distribution, the share of true nulls among results with {window} is \
         {window_rate}. {}",
        Number::Count(output.params.group_size()),
        format_input(output.params.experiments.effect()),
        describe_simulation(output),
    );
    report
}

/// "0.01 < p ≤ 0.05".
fn format_window(params: &DiscoveriesParams) -> String {
    format!(
        "{} < p ≤ {}",
        format_input(params.min_p.ln().exp()),
        format_input(params.alpha.get())
    )
}

fn get_exact_rate(output: &DiscoveriesOutput, rule: DiscoveryRule) -> Number {
    let rate = output.selected_row().exact.get(rule);
    rate.map_or(Number::Undefined, Number::Percentage)
}

fn write_detail(output: &DiscoveriesOutput) -> String {
    let alpha = output.params.alpha;
    let unadjusted = format!(
        "Of all with p ≤ {}, {} do.",
        format_input(alpha.get()),
        get_exact_rate(output, DiscoveryRule::BelowAlpha)
    );
    if output.pbic_level < alpha.into() {
        let level = Number::from(output.pbic_level);
        let rate = get_exact_rate(output, DiscoveryRule::BelowPbic);
        format!("{unadjusted} The PBIC level of {level} makes that {rate}.")
    } else {
        format!("{unadjusted} The PBIC level is no stricter here.")
    }
}

fn build_metrics(output: &DiscoveriesOutput) -> [Option<Metric>; 4] {
    let build_exact_metric = |label: &str, key, rule| Metric::new(label, key, get_exact_rate(output, rule));
    let alpha_label = format!("False among p ≤ {}", format_input(output.params.alpha.get()));
    let in_window = build_exact_metric("False in the window, exact", "share_exact", DiscoveryRule::Window);
    let below_alpha = build_exact_metric(&alpha_label, "share_all", DiscoveryRule::BelowAlpha);
    let below_pbic = build_exact_metric("False under the PBIC level", "share_pbic", DiscoveryRule::BelowPbic);
    [
        Some(in_window.remark("no adjustment")),
        build_simulated_metric(output),
        Some(below_alpha.remark(describe_power(output.power_at_alpha))),
        Some(below_pbic.remark(describe_power(output.power_at_pbic_level))),
    ]
}

/// `None` if no simulated p-value fell in the window.
fn build_simulated_metric(output: &DiscoveriesOutput) -> Option<Metric> {
    let label = "The same, simulated";
    let SimulatedRates::Complete(rates) = output.selected_row().simulated else {
        return Some(Metric::labelled(label).remark("not finished"));
    };
    let rate = Number::Percentage(rates.get(DiscoveryRule::Window)?);
    let remark = format!("median of {}", format_count(output.params.batch_count, "repeat"));
    Some(Metric::new(label, "share_simulated", rate).remark(remark))
}

fn describe_power(power: f64) -> String {
    // A power is never exactly 1, although it can round to 1.
    format!("power {}", Number::Probability(power.min(1.0_f64.next_down())))
}

/// The false discovery rate against the group size, with a dot for each finished simulation.
pub fn build_rates_figure(output: &DiscoveriesOutput) -> Figure {
    let params = &output.params;
    let curves = &output.curves;
    let alpha_label = format!("All p ≤ {}", format_input(params.alpha.get()));
    let caption = "Lines are exact and dots are simulated. In a large study a real effect gives a tiny p, so a p just \
                   under the level comes mostly from H₀.";
    let size_axis = Axis::log("Size of each group, r");
    Figure::new(
        "shares",
        "The false discovery rate",
        size_axis,
        Axis::unit("Proportion from true nulls"),
    )
    .mark(
        format_window(params),
        ColourRole::Null,
        Shape::Line(curves.window.clone()),
    )
    .mark(
        "",
        ColourRole::Null,
        build_simulated_dots(output, DiscoveryRule::Window),
    )
    .mark(
        alpha_label,
        ColourRole::Series(1),
        Shape::Line(curves.below_alpha.clone()),
    )
    .mark(
        "",
        ColourRole::Series(1),
        build_simulated_dots(output, DiscoveryRule::BelowAlpha),
    )
    .mark(
        "All p under the PBIC level",
        ColourRole::Result,
        Shape::Line(curves.below_pbic.clone()),
    )
    .mark(
        "",
        ColourRole::Result,
        build_simulated_dots(output, DiscoveryRule::BelowPbic),
    )
    .dashed(
        "Your r",
        ColourRole::UserValue,
        Shape::VerticalLine(params.group_size() as f64),
    )
    .caption(caption)
}

/// `None` if the simulation is pending or made no discovery.
fn get_simulated_rate(simulated: SimulatedRates, rule: DiscoveryRule) -> Option<f64> {
    match simulated {
        SimulatedRates::Pending => None,
        SimulatedRates::Complete(rates) => rates.get(rule),
    }
}

/// The dots are in the order of simulation, so that a partial report only ever appends to them.
fn build_simulated_dots(output: &DiscoveriesOutput, rule: DiscoveryRule) -> Shape {
    let mut rows = output.rows().to_vec();
    rows.sort_by_key(|row| row.group_size != output.params.group_size());
    let mut points = Vec::new();
    for row in rows {
        if let Some(rate) = get_simulated_rate(row.simulated, rule) {
            points.push((row.group_size as f64, rate));
        }
    }
    Shape::Dots(points)
}

fn add_rate_tables(report: &mut Report, output: &DiscoveriesOutput) {
    let pending_note = if output.list_pending_sizes().is_empty() {
        ""
    } else {
        " The simulation has not finished for every group size."
    };
    let significant_table = build_rate_table(output, "all", "Among all significant results", &SIGNIFICANT_COLUMNS);
    report.add_table(significant_table.caption(format!("Every column counts all p below its level.{pending_note}")));
    let window_title = format!("Among results with {}", format_window(&output.params));
    let window_table = build_rate_table(output, "window", &window_title, &WINDOW_COLUMNS);
    report.add_table(window_table.caption(format!(
        "A cell is empty where the PBIC level lies below the whole window, or no simulated result fell in \
         it.{pending_note}"
    )));
    report.add_collapsible("The published PBIC level", |section| {
        let table = build_rate_table(
            output,
            "published",
            "Among results below that level",
            &PUBLISHED_COLUMNS,
        );
        section.add_table(table.caption(format!(
            "Pérez et al. (2022) compare these rates with the unadjusted rates in the window. Their level depends on \
             how the groups are coded.{pending_note}"
        )));
    });
}

fn build_rate_table(output: &DiscoveriesOutput, id: &str, title: &str, rule_columns: &[RuleColumns]) -> Table {
    let mut headers = vec!["r".to_owned()];
    for columns in rule_columns {
        headers.push(format!("{}, exact", columns.name));
        headers.push(format!("{}, simulated", columns.name));
    }
    let rows = output.rows().iter().map(|rates| {
        let mut row = row![Number::Count(rates.group_size)];
        for columns in rule_columns {
            let exact = rates.exact.get(columns.rule);
            let simulated = get_simulated_rate(rates.simulated, columns.rule);
            row.cells.push(Cell::from(exact.map(Number::Percentage)));
            row.cells.push(Cell::from(simulated.map(Number::Percentage)));
        }
        row.marked(rates.group_size == output.params.group_size())
    });
    Table::new(id, title, &headers).rows(rows)
}

/// The methods sentences on the simulation. They claim only the group sizes that are complete.
fn describe_simulation(output: &DiscoveriesOutput) -> String {
    let SimulatedRates::Complete(rates) = output.selected_row().simulated else {
        return "The simulation was not completed, so no simulated share is reported.".to_owned();
    };
    let outcome = match rates.get(DiscoveryRule::Window) {
        Some(rate) => format!(
            "the median share was {}, over the repeats with such a result",
            Number::Percentage(rate)
        ),
        None => "no result fell in that range".to_owned(),
    };
    let mut text = format!(
        "At that group size we simulated {} of {} of each kind (seed {}), and {outcome}.",
        format_count(output.params.batch_count, "repeat"),
        format_count(output.params.pair_count, "test"),
        output.params.seed,
    );
    let pending_sizes = output.list_pending_sizes();
    if !pending_sizes.is_empty() {
        let size_texts: Vec<_> = pending_sizes
            .into_iter()
            .map(|size| Number::Count(size).to_string())
            .collect();
        text += &format!(
            " The simulation was not completed for groups of {}.",
            format_list(&size_texts)
        );
    }
    text
}
