//! The small worker, for the pages that visits usually start on.

fn main() {
    reprise::runtime::worker::serve(
        reprise::tools::CORE_TOOLS,
        reprise::tools::list_tool_metadata(),
        reprise::runtime::method_docs::CORE,
        None,
    );
}
