//! A report's key numbers.

use leptos::prelude::*;

use super::glossary::GlossaryLabel;
use crate::report::{KeyedNumber, Metric};

/// Two numbers and a word between them, as in an interval.
const MIN_WIDE_SPAN_COUNT: usize = 3;
/// An estimate and its interval.
const MIN_WIDEST_SPAN_COUNT: usize = 5;

/// It holds no reactive closure, which Leptos would replace with all its nodes at each update instead of patching them.
#[component]
pub fn MetricList(metrics: Vec<Metric>, has_keys: bool) -> AnyView {
    let items = metrics
        .into_iter()
        .map(|metric| view! { <MetricItem metric has_keys /> });
    view! { <dl class="metrics">{items.collect_view()}</dl> }.into_any()
}

#[component]
fn MetricItem(metric: Metric, has_keys: bool) -> AnyView {
    let remark = match metric.link {
        Some(link) => view! { <a href=link.to_string()>{metric.remark}</a> }.into_any(),
        None => metric.remark.into_any(),
    };
    let extra_links = metric
        .extra_links
        .into_iter()
        .map(|action| view! { <dd class="metric-note"><a href=action.link.to_string()>{action.label}</a></dd> });
    let width_class = match metric.numbers.iter().map(count_spans).sum() {
        ..MIN_WIDE_SPAN_COUNT => "",
        MIN_WIDE_SPAN_COUNT..MIN_WIDEST_SPAN_COUNT => "wide",
        _ => "widest",
    };
    let placeholder = metric.numbers.is_empty().then_some("…");
    let numbers = metric
        .numbers
        .into_iter()
        .map(|value| view! { <NumberText value has_keys /> });
    view! {
        <div class=width_class>
            <dt><GlossaryLabel label=metric.label /></dt>
            <dd class="metric-values">{placeholder}{numbers.collect_view()}</dd>
            <dd class="metric-note">{remark}</dd>
            {extra_links.collect_view()}
        </div>
    }
    .into_any()
}

fn count_spans(value: &KeyedNumber) -> usize {
    1 + usize::from(!value.prefix.is_empty())
}

/// A formatted number. If `has_keys`, it carries its result key and its full precision as attributes.
#[component]
pub fn NumberText(value: KeyedNumber, has_keys: bool) -> AnyView {
    let key = value.key.filter(|_| has_keys);
    let full_precision = key.as_ref().map(|_| value.number.to_full_precision_string());
    let prefix = (!value.prefix.is_empty())
        .then(|| view! { <span class="number-prefix">{format!(" {}\u{a0}", value.prefix)}</span> });
    view! {
        {prefix}
        <span class="number-value" data-key=key data-value=full_precision>{value.number.to_string()}</span>
    }
    .into_any()
}
