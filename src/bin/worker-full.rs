//! The worker for every page.

fn main() {
    reprise::runtime::worker::serve(
        reprise::tools::CATALOGUE,
        reprise::tools::list_tool_metadata(),
        reprise::runtime::method_docs::ALL,
        None,
    );
}
