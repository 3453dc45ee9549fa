//! Prints a benchmark's figures, as a table or as a line of JSON each.

/// The subject that the peers are compared with.
pub const OURS: &str = "ours";

/// The metric that the table gives ratios of.
const SECONDS: &str = "seconds";

struct Figure {
    scene: &'static str,
    subject: &'static str,
    metric: &'static str,
    value: f64,
}

/// The figures of one run.
#[derive(Default)]
pub struct Report {
    figures: Vec<Figure>,
}

impl Report {
    /// Adds a figure. A metric whose name starts with `seconds` is shown as a time.
    pub fn add(
        &mut self,
        scene: &'static str,
        subject: &'static str,
        metric: &'static str,
        value: f64,
    ) {
        assert!(
            value.is_finite(),
            "{scene}: {subject}'s {metric} is {value}"
        );
        self.figures.push(Figure {
            scene,
            subject,
            metric,
            value,
        });
    }

    /// Prints the table, or JSON if the program was given `--json`.
    pub fn print(&self) {
        if std::env::args_os().any(|argument| argument == "--json") {
            self.print_json();
        } else {
            self.print_table();
        }
    }

    fn print_json(&self) {
        for figure in &self.figures {
            println!(
                r#"{{"scene": {:?}, "subject": {:?}, "metric": {:?}, "value": {}}}"#,
                figure.scene, figure.subject, figure.metric, figure.value
            );
        }
    }

    fn print_table(&self) {
        let metrics = self.distinct(|figure| figure.metric);
        let names = self.figures.iter().map(|figure| figure.scene.len() + 1);
        let width = names.fold(16, usize::max);
        print!("{:<width$}{:<12}{:>12}", "scene", "subject", "ours/peer");
        for metric in &metrics {
            print!("{:>14}", metric.replace(SECONDS, "time"));
        }
        println!();
        for (scene, subject) in self.distinct(|figure| (figure.scene, figure.subject)) {
            let times = (self.value(scene, OURS, SECONDS)).zip(self.value(scene, subject, SECONDS));
            let ratio = match times {
                Some((ours, theirs)) if subject != OURS => format!("{:.3}", ours / theirs),
                _ => String::new(),
            };
            print!("{scene:<width$}{subject:<12}{ratio:>12}");
            for metric in &metrics {
                let value = self.value(scene, subject, metric);
                let cell = value.map(|value| spell(metric, value));
                print!("{:>14}", cell.unwrap_or_default());
            }
            println!();
        }
    }

    fn value(&self, scene: &str, subject: &str, metric: &str) -> Option<f64> {
        self.figures
            .iter()
            .find(|figure| {
                (figure.scene, figure.subject, figure.metric) == (scene, subject, metric)
            })
            .map(|figure| figure.value)
    }

    /// Each key once, in the order in which they came.
    fn distinct<Key: PartialEq>(&self, key: impl Fn(&Figure) -> Key) -> Vec<Key> {
        let mut keys = Vec::new();
        for key in self.figures.iter().map(key) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }
}

fn spell(metric: &str, value: f64) -> String {
    match value {
        _ if !metric.starts_with(SECONDS) && value.fract() == 0.0 => value.to_string(),
        _ if !metric.starts_with(SECONDS) => format!("{value:.3}"),
        ..1e-6 => format!("{:.1} ns", value * 1e9),
        ..1e-3 => format!("{:.1} µs", value * 1e6),
        ..1.0 => format!("{:.2} ms", value * 1e3),
        _ => format!("{value:.2} s"),
    }
}
