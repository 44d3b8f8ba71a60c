//! What the tray and notifications say, in the window's language. They speak while there is no page to ask.

use chrono::{Datelike, NaiveDateTime};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[serde(rename = "zh-CN")]
    Chinese,
    #[default]
    #[serde(rename = "en", other)]
    English,
}

#[derive(Clone, Copy)]
pub struct Words(pub Language);

/// Each is a method, with its English and its Chinese.
macro_rules! phrases {
    ($($name:ident: $english:literal, $chinese:literal;)*) => {
        impl Words {
            $(pub fn $name(self) -> &'static str {
                self.either($english, $chinese)
            })*
        }
    };
}

phrases! {
    open: "Open", "打开";
    new_item: "New work item", "新建工作项";
    pause_all: "Pause all", "全部暂停";
    resume_all: "Resume all", "全部继续";
    quit: "Quit", "退出";
    cancel: "Cancel", "取消";
    idle: "Nothing is running", "没有正在进行的工作";
    paused: "Paused", "已暂停";
    unreachable: "The Agent cannot be reached", "无法连接 Agent";
    not_paused: "Not everything was paused", "未能全部暂停";
    not_resumed: "Not everything was resumed", "未能全部继续";
    test_title: "Notifications work", "通知工作正常";
    test_body: "You will be told here when an item is done or needs you.", "工作项完成或需要你处理时，会在这里通知你。";
    still_running: "Work Center is still running", "Work Center 仍在运行";
    in_tray: "Work and schedules go on. Open it or quit from its tray icon.", "工作和定时计划会继续进行。可通过托盘图标打开或退出。";
    out_of_sight: "This desktop shows no tray icon. Start Work Center again to open its window.",
        "此桌面不显示托盘图标。再次启动 Work Center 即可打开窗口。";
    keep_running: "Keep running", "继续运行";
    keep_running_question: "Keep Work Center running?", "让 Work Center 继续运行？";
    closing_without_tray:
        "Work is under way or scheduled, and this desktop has no tray.\n\nIf it keeps running, you will see no icon: \
         start Work Center again to open its window. If you quit, the work waits until then.",
        "有工作正在进行或已排定，而此桌面没有托盘。\n\n若继续运行，将不会显示任何图标：再次启动 Work Center 即可打开窗口。\
         若退出，工作将等到下次启动时继续。";
}

impl Words {
    fn either<T>(self, english: T, chinese: T) -> T {
        match self.0 {
            Language::English => english,
            Language::Chinese => chinese,
        }
    }

    pub fn working(self, count: u64) -> String {
        self.either(format!("{count} at work"), format!("{count} 项进行中"))
    }

    pub fn needing(self, count: u64) -> String {
        self.either(
            format!("{count} {} you", if count == 1 { "needs" } else { "need" }),
            format!("{count} 项需要你处理"),
        )
    }

    pub fn finished(self, count: u64) -> String {
        self.either(format!("{count} done"), format!("{count} 项已完成"))
    }

    pub fn more(self, count: u64) -> String {
        self.either(format!("{count} more…"), format!("还有 {count} 项…"))
    }

    pub fn done(self, title: &str) -> String {
        self.either(format!("Done: {title}"), format!("已完成：{title}"))
    }

    pub fn needs_you(self, title: &str) -> String {
        self.either(format!("Needs you: {title}"), format!("需要你处理：{title}"))
    }

    pub fn stalled(self, title: &str) -> String {
        self.either(format!("Schedule paused: {title}"), format!("定时计划已暂停：{title}"))
    }

    pub fn offline(self, agent: &str) -> String {
        self.either(format!("{agent} cannot be reached"), format!("无法连接 {agent}"))
    }

    pub fn proof(self, alert: &work::Alert) -> String {
        let (verified, count, flagged) = (alert.verified, alert.criteria_count, alert.flagged);
        let proof = self.either(format!("{verified} of {count} verified"), format!("已验证 {verified}/{count}"));
        if alert.nothing_to_do {
            return proof + self.either(", nothing to do", "，没有需要处理的内容");
        }
        let flags = self.either(format!(", {flagged} flagged"), format!("，{flagged} 项带有提醒"));
        if flagged > 0 { proof + &flags } else { proof }
    }

    /// With its date and never "today", which would have to be redrawn at midnight.
    pub fn next(self, at: NaiveDateTime, title: &str) -> String {
        let weekday = ["一", "二", "三", "四", "五", "六", "日"][at.weekday().num_days_from_monday() as usize];
        self.either(
            format!("Next: {} · {title}", at.format("%a %-d %b, %H:%M")),
            format!("下次：{}月{}日 周{weekday} {} · {title}", at.month(), at.day(), at.format("%H:%M")),
        )
    }
}

/// Text from a model or a user as one line of at most `limit` characters. A tab would begin a menu's shortcut, a null
/// ends a D-Bus connection, and a change of direction would turn our own words around.
pub fn line(text: &str, limit: usize) -> String {
    let is_gap =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).take(limit).collect();
    work::text::headline(&words.join(" "), limit)
}

/// As [`line`], and with the name of its Agent if that is on another machine.
pub fn title(text: &str, limit: usize, agent: &crate::line::Name) -> String {
    line(text, limit) + &agent.as_ref().map(|name| format!(" ({name})")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_one_short_line() {
        assert_eq!(line(" Fix\tit\0\r\n\u{202e}now ", 20), "Fix it now");
        assert_eq!(line(&"长".repeat(9_000), 4), "长长长…");
    }

    #[test]
    fn a_time_is_written_as_each_language_does() {
        let at = "2027-03-07T07:05:00".parse().unwrap();
        assert_eq!(Words(Language::English).next(at, "Update"), "Next: Sun 7 Mar, 07:05 · Update");
        assert_eq!(Words(Language::Chinese).next(at, "更新"), "下次：3月7日 周日 07:05 · 更新");
    }
}
