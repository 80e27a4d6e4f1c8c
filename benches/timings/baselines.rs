//! The times of the same jobs in Python, and the data files of those jobs.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const SCRIPT_PATH: &str = "benches/baselines.py";

struct BaselineRun {
    milliseconds_by_job: HashMap<String, f64>,
    data_directory: TempDir,
}

/// Measured when they are first needed.
#[derive(Default)]
pub struct Baselines {
    run: OnceCell<BaselineRun>,
}

impl Baselines {
    pub fn get_milliseconds(&self, job: &str) -> f64 {
        self.run.get_or_init(run_baselines).milliseconds_by_job[job]
    }

    /// Times the job of the data file `name` again, so that it runs at nearly the same moment as the page's.
    pub fn repeat_file_job(&self, name: &str) -> f64 {
        let data_directory = self.run.get_or_init(run_baselines).data_directory.path();
        let milliseconds_by_job = run_script(SCRIPT_PATH, &[data_directory, Path::new(name)]);
        milliseconds_by_job.into_values().next().unwrap()
    }

    /// The path of a file that the script wrote and read.
    pub fn get_data_file(&self, name: &str) -> PathBuf {
        self.run.get_or_init(run_baselines).data_directory.path().join(name)
    }
}

/// A script that `REPRISE_BASELINES` names overrides the times of the jobs that it also prints.
fn run_baselines() -> BaselineRun {
    let data_directory = TempDir::new().unwrap();
    let mut milliseconds_by_job = run_script(SCRIPT_PATH, &[data_directory.path()]);
    if let Ok(script) = std::env::var("REPRISE_BASELINES") {
        milliseconds_by_job.extend(run_script(&script, &[data_directory.path()]));
    }
    BaselineRun {
        milliseconds_by_job,
        data_directory,
    }
}

fn run_script(script: &str, arguments: &[&Path]) -> HashMap<String, f64> {
    let python = std::env::var("REPRISE_PYTHON").unwrap_or("python3".to_owned());
    // These variables would hold NumPy to slower kernels.
    let output = Command::new(python)
        .arg(script)
        .args(arguments)
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut milliseconds_by_job = HashMap::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let (job, seconds) = line.trim_end_matches(" s").rsplit_once(": ").unwrap();
        milliseconds_by_job.insert(job.to_owned(), 1e3 * seconds.parse::<f64>().unwrap());
    }
    milliseconds_by_job
}
