//! Runs a tool on a generated file, so that the browser has compiled and optimised its code before the user's file comes.
//!
//! All threads of one WebAssembly module share that code, so a thread of its own does this during the file dialog.

use std::fmt::Write;
use std::rc::Rc;

use super::file_cache::InputFile;
use super::scheduler::Scheduler;
use crate::dataset::Reader;
use crate::link::Link;

/// Enough for V8 to optimise the loops of the text reader and of the conversion to numbers.
const ROW_COUNT: usize = 50_000;

/// Runs the tool at `route` on its example, and then on a generated text file.
pub fn warm_up(mut scheduler: Scheduler, route: &str, reader: Reader) {
    scheduler.run_to_completion(Link::new(route));
    scheduler.open(InputFile {
        name: String::new(),
        source: Rc::new(generate_text_file().into_bytes()),
        reader,
    });
    scheduler.run_to_completion(Link::new(route));
}

fn generate_text_file() -> String {
    let mut text = "id,group,answer,score,weight,time\n".to_owned();
    for row in 0..ROW_COUNT {
        let (whole, fraction) = (row % 97, 100 + row % 900);
        let group = row % 7;
        _ = writeln!(
            text,
            "{row},{group},yes,{whole}.{fraction},{fraction}.{whole},1.{fraction}"
        );
    }
    text
}
