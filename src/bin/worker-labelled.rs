//! The worker for SPSS and Stata files. The feature `labelled-files` adds their readers to `dataset::read`.

fn main() {
    reprise::runtime::worker::serve(
        reprise::tools::CATALOGUE,
        reprise::tools::list_tool_metadata(),
        reprise::runtime::method_docs::ALL,
        Some(reprise::dataset::read),
    );
}
