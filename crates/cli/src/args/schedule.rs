//! The options of `schedule` and `digest`.

use clap::{Args, Subcommand, ValueEnum};

use super::{Guard, Work};

#[derive(Debug, Subcommand)]
pub enum Schedule {
    /// Print when a plan would be due, and store nothing
    #[command(allow_negative_numbers = true)]
    Preview {
        #[command(flatten)]
        plan: Plan,
        /// How many times to print [default: 5]
        #[arg(long, value_name = "N")]
        count: Option<i64>,
    },
    /// Create a schedule, each of whose occurrences creates an item
    #[command(allow_negative_numbers = true)]
    Add {
        #[command(flatten)]
        plan: Plan,
        /// End after this many items, from 1 to 1,000
        #[arg(long, value_name = "N", conflicts_with = "until")]
        count: Option<i64>,
        /// Run COMMAND first, and skip the occurrence unless it exits 0. No model is asked
        #[arg(long, value_name = "COMMAND")]
        only_if: Option<String>,
        #[command(flatten)]
        work: Box<Work>,
    },
    /// List schedules, and the items that wait for their one time
    List,
    /// Print a schedule with its next times and its history
    Show {
        /// The schedule's id, or the start of it
        id: String,
        /// How many lines of history
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: u32,
    },
    /// Change a schedule's plan, condition or work. What is left out stays
    Edit(Box<Edit>),
    /// Skip its times until it is resumed. Work under way goes on
    Pause(Target),
    /// Go on from its next time
    Resume(Target),
    /// End a schedule for good, and leave its items as they are
    Cancel(Target),
    /// Create an item now, outside the plan and its count, to see how it goes
    RunNow(Target),
    /// Delete a finished or cancelled schedule with its history. Its items stay
    Delete {
        /// The schedule's id, or the start of it
        id: String,
    },
}

#[derive(Debug, Args)]
pub struct Target {
    /// The id of a schedule, or of an item that waits for its one time, or the start of it
    pub id: String,
    #[command(flatten)]
    pub guard: Guard,
}

#[derive(Debug, Args)]
pub struct Plan {
    /// How often. `weekdays` are Monday to Friday
    #[arg(long, ignore_case = true)]
    pub every: Every,
    /// The time of day, on the 24-hour clock
    #[arg(long, value_name = "HH:MM")]
    pub at: String,
    #[command(flatten)]
    pub days: Days,
}

#[derive(Debug, Args)]
pub struct Days {
    /// The days of the week, such as mon,thu, or the day of the month. A shorter month uses its last day
    #[arg(long, value_name = "DAYS", value_delimiter = ',')]
    pub on: Option<Vec<String>>,
    /// The time zone, such as Europe/Berlin [default: this machine's]
    #[arg(long)]
    pub zone: Option<String>,
    /// The first day [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub from: Option<String>,
    /// The last day
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub until: Option<String>,
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct Edit {
    /// The schedule's id, or the start of it
    pub id: String,
    /// How often
    #[arg(long, ignore_case = true)]
    pub every: Option<Every>,
    /// The time of day, on the 24-hour clock
    #[arg(long, value_name = "HH:MM")]
    pub at: Option<String>,
    #[command(flatten)]
    pub days: Days,
    /// End after this many items in all, from 1 to 1,000
    #[arg(long, value_name = "N", conflicts_with = "until")]
    pub count: Option<i64>,
    /// Repeat for good
    #[arg(long, conflicts_with_all = ["until", "count"])]
    pub no_end: bool,
    /// The condition. An empty one takes it away
    #[arg(long, value_name = "COMMAND")]
    pub only_if: Option<String>,
    /// The goal; `-` reads it from standard input
    #[arg(long, value_name = "TEXT")]
    pub goal: Option<String>,
    /// The title
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Takes the place of all its checks (repeatable)
    #[arg(long, value_name = "COMMAND")]
    pub check: Vec<String>,
    /// Whether commands run in the sandbox, or may write wherever you can
    #[arg(long)]
    pub access: Option<super::Access>,
    /// Whether each item works in a worktree of its own
    #[arg(long, value_name = "true|false")]
    pub isolate: Option<bool>,
    /// Whether models assume rather than ask
    #[arg(long, value_name = "true|false")]
    pub unattended: Option<bool>,
    /// Model requests in each item's life
    #[arg(long, value_name = "N", value_parser = super::count)]
    pub max_requests: Option<u64>,
    /// Tokens in each item's life
    #[arg(long, value_name = "N", value_parser = super::count)]
    pub max_tokens: Option<u64>,
    #[command(flatten)]
    pub guard: Guard,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Every {
    Day,
    #[value(alias = "weekday")]
    Weekdays,
    Week,
    Month,
}

impl From<Every> for work::schedule::Every {
    fn from(every: Every) -> Self {
        match every {
            Every::Day => Self::Day,
            Every::Weekdays => Self::Weekdays,
            Every::Week => Self::Week,
            Every::Month => Self::Month,
        }
    }
}

#[derive(Debug, Args)]
pub struct Digest {
    /// A span such as 12h or 3d, `yesterday`, a date, or a date and time [default: when you last marked all as read]
    #[arg(long, value_name = "TIME")]
    pub since: Option<String>,
    /// Then mark all as read, so that the next digest begins here
    #[arg(long)]
    pub mark_read: bool,
}
