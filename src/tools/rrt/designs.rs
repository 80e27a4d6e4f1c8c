//! Reading a design from a form, and writing it to links and sentences.

use super::design_text::DesignParameter;
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::form::{Choice, Form, FormResult};
use crate::link::Link;
use crate::number_parser::format_significant;
use crate::report::Number;
use crate::tools::common::format::{format_input, format_list};

/// The most significant digits that survive a round trip from decimal text through `f64`.
pub(super) const ROUND_TRIP_DIGIT_COUNT: usize = 15;

/// Whether the input `name` selects or configures a design.
pub fn is_design_input(name: &str) -> bool {
    let mut parameters = DesignTemplate::ALL.into_iter().flat_map(DesignTemplate::parameters);
    name == "design" || parameters.any(|parameter| parameter.name == name)
}

/// Reads a template and its settings, and shows the respondent's procedure below them.
pub fn read_design(form: &Form, default: DesignTemplate) -> FormResult<ConfiguredDesign> {
    let design = read_design_with_suffix(form, default, "")?;
    add_procedure_remark(form, &design);
    Ok(design)
}

/// Reads a template and its settings from the inputs whose names end in `suffix`.
pub fn read_design_with_suffix(form: &Form, default: DesignTemplate, suffix: &str) -> FormResult<ConfiguredDesign> {
    let choices = DesignTemplate::ALL.map(|template| Choice::new(template.id(), template.name(), template));
    let template = form
        .select(&format!("design{suffix}"), "Design", &choices)
        .read_with_default(default.id())?;
    read_design_settings(form, template, suffix)
}

/// Reads the settings of `template` from the inputs whose names end in `suffix`.
pub fn read_design_settings(form: &Form, template: DesignTemplate, suffix: &str) -> FormResult<ConfiguredDesign> {
    let get_input_name = |parameter: &DesignParameter| format!("{}{suffix}", parameter.name);
    let parameters = template.parameters();
    let mut settings = Vec::new();
    for parameter in parameters {
        let field = form.probability(&get_input_name(parameter), parameter.label);
        settings.push(field.read_with_default(parameter.default));
    }
    let settings = settings.into_iter().collect::<FormResult<_>>()?;

    // Only its first setting can make Greenberg's design invalid.
    let error_parameter = if template == DesignTemplate::Greenberg {
        parameters.first()
    } else {
        parameters.last()
    };
    let error_input = error_parameter.map_or_default(get_input_name);
    form.check(&error_input, ConfiguredDesign::new(template, settings))
}

/// Shows the respondent's procedure and the response probabilities in the form.
pub fn add_procedure_remark(form: &Form, design: &ConfiguredDesign) {
    let procedure = design.format_procedure();
    let probabilities = design.format_response_probabilities();
    form.add_remark("procedure", format!("{procedure}\n{probabilities}"));
}

impl ConfiguredDesign {
    /// Returns `link` with the inputs that select this design.
    pub fn add_to_link(&self, link: Link) -> Link {
        let mut link = link.with("design", self.template.id());
        for (parameter, setting) in self.template.parameters().iter().zip(&self.settings) {
            link = link.with(
                parameter.name,
                format_significant(setting.get(), ROUND_TRIP_DIGIT_COUNT),
            );
        }
        link
    }

    /// What a respondent does.
    pub fn format_procedure(&self) -> String {
        let mut text = self.template.procedure().to_owned();
        for (index, setting) in self.settings.iter().enumerate() {
            let percentage = Number::Percentage(setting.get()).to_string().replace(".0%", "%");
            text = text.replace(&format!("{{{index}}}"), &percentage);
        }
        text
    }

    pub fn format_response_probabilities(&self) -> String {
        let yes_if_trait = format_input(self.design.yes_if_trait().get());
        let yes_if_not = format_input(self.design.yes_if_not().get());
        format!("P(yes | trait) = {yes_if_trait}, P(yes | no trait) = {yes_if_not}")
    }

    /// For example, "γ = 0.7 and πB = 0.3".
    pub fn format_settings(&self) -> String {
        let mut equations = Vec::new();
        for (parameter, setting) in self.template.parameters().iter().zip(&self.settings) {
            equations.push(format!("{} = {}", parameter.symbol(), format_input(setting.get())));
        }
        format_list(&equations)
    }

    /// The design as a noun phrase for a methods paragraph.
    pub fn format_methods_text(&self) -> String {
        if self.template == DesignTemplate::Direct {
            return "direct questioning".to_owned();
        }
        format!(
            "a randomised-response design ({}, {}; {})",
            self.template.short_name(),
            self.format_settings(),
            self.format_response_probabilities()
        )
    }
}
