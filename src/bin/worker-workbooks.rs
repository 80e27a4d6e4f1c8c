//! The worker for xlsx, xls and ods files.

fn main() {
    reprise::runtime::worker::serve(
        reprise::tools::CATALOGUE,
        reprise::tools::list_tool_metadata(),
        reprise::runtime::method_docs::ALL,
        Some(reprise::dataset::read),
    );
}
