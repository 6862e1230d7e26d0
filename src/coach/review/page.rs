//! A review as one web page. All its text is written here, through `escaped`: the script only shows and hides it.

use std::fmt::Write;

use super::Review;
use crate::board::{Color, Position};
use crate::coach::voice::{along, capitalized, percent, spaced};
use crate::coach::{Diagram, Judgement, Remark, Topic, WHOLE};

/// The page may load nothing, and send nothing anywhere.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The tags that stand under the title.
const SHOWN_TAGS: [&str; 5] = ["Title", "Event", "Round", "Site", "Date"];

fn escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.into_iter().fold(text.into(), |text: String, (mark, entity)| text.replace(mark, entity))
}

impl Review {
    /// One HTML page that needs no other file, with a board that steps through the game and a graph of the score.
    pub fn to_html(&self) -> String {
        let (voice, record) = (self.voice, &self.record);
        let [red, black] = [("Red", Color::Red), ("Black", Color::Black)].map(|(tag, color)| {
            record
                .tag(tag)
                .filter(|name| !name.trim().is_empty())
                .map_or(capitalized(voice.side(color)), escaped)
        });
        let facts =
            SHOWN_TAGS.iter().filter_map(|name| record.tag(name)).filter(|value| !value.trim().is_empty());
        let facts: Vec<_> =
            facts.map(escaped).chain(record.result().map(|result| result.to_string())).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta name=\"generator\" content=\"Chuhe {version}\">\n<link rel=\"icon\" href=\"data:,\">\n\
             <title>{red} – {black}</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
             <header>\n<h1><bdi class=\"red\">{red}</bdi> – <bdi>{black}</bdi></h1>\n<p>{facts}</p>\n{fault}</header>\n\
             <main>\n<div id=\"table\">\n<div id=\"board\">\n{board}</div>\n<nav>{buttons}</nav>\n</div>\n\
             <div id=\"story\">\n{graph}<div id=\"notes\" aria-live=\"polite\">\n{notes}</div>\n\
             <h2>{summary_title}</h2>\n{summary}<h2>{moves_title}</h2>\n<div id=\"moves\">\n{moves}</div>\n</div>\n\
             </main>\n<script>\n{script}</script>\n</body>\n</html>\n",
            language = voice.pick("en", "zh-Hans"),
            version = crate::VERSION,
            style = include_str!("page.css"),
            facts = facts.join(" · "),
            fault = self.summary(Topic::IllegalMove, "warning"),
            board = Diagram::new(record.start()).to_svg(),
            buttons = self.buttons(),
            graph = self.graph(),
            notes = self.notes(),
            summary_title = voice.pick("Summary", "总评"),
            summary = self.summary(Topic::Accuracy, "accuracy") + &self.turns(),
            moves_title = voice.pick("Moves", "着法"),
            moves = self.move_list(),
            script = include_str!("page.js"),
        )
    }

    fn about(&self, topic: Topic) -> impl Iterator<Item = String> {
        self.remarks.iter().filter(move |remark| remark.topic == topic).map(|remark| escaped(&remark.text))
    }

    fn summary(&self, topic: Topic, class: &str) -> String {
        self.about(topic).map(|text| format!("<p class=\"{class}\">{text}</p>\n")).collect()
    }

    fn turns(&self) -> String {
        let turns = self.turning_points.iter().zip(self.about(Topic::TurningPoint));
        turns
            .map(|(ply, text)| format!("<button class=\"turn\" data-ply=\"{}\">{text}</button>\n", ply + 1))
            .collect()
    }

    fn buttons(&self) -> String {
        let buttons = [
            ("first", "|&lt;", "Start", "开局"),
            ("back", "&lt;", "Previous move", "上一步"),
            ("forward", "&gt;", "Next move", "下一步"),
            ("last", "&gt;|", "End", "终局"),
            ("flip", "⇅", "Flip the board", "翻转棋盘"),
            ("letters", "Aa", "Letters on the pieces", "用字母表示棋子"),
        ];
        String::from_iter(buttons.map(|(id, face, english, chinese)| {
            let name = self.voice.pick(english, chinese);
            format!("<button id=\"{id}\" title=\"{name}\" aria-label=\"{name}\">{face}</button>")
        }))
    }

    /// Red's share fills it from the bottom. A unit is a ply across, and a thousandth up.
    fn graph(&self) -> String {
        let (scores, plies) = (self.scores(), self.moves.len());
        if plies == 0 {
            return String::new();
        }
        let points: String =
            scores.iter().enumerate().map(|(ply, red)| format!("L{ply} {}", WHOLE - red)).collect();
        let mut dots = String::new();
        for (ply, judged) in (1..).zip(&self.moves).filter(|(_, judged)| judged.grade.is_bad()) {
            let _ =
                write!(dots, "<path class=\"dot {}\" d=\"M{ply} {}h0\"/>", judged.grade, WHOLE - scores[ply]);
        }
        let name = self.voice.pick("Red's expected score", "红方预期得分");
        format!(
            "<figure><svg id=\"graph\" viewBox=\"0 0 {plies} {WHOLE}\" preserveAspectRatio=\"none\" role=\"img\" \
             aria-label=\"{name}\"><path class=\"share\" d=\"M0 {WHOLE}{points}V{WHOLE}z\"/>\
             <path class=\"even\" d=\"M0 500H{plies}\"/><path id=\"cursor\" d=\"M0 0V{WHOLE}\"/>{dots}</svg>\n\
             <figcaption>{name} <b id=\"share\"></b></figcaption></figure>\n"
        )
    }

    /// A section for the start and for each move.
    fn notes(&self) -> String {
        let (mut html, scores) = (String::new(), self.scores());
        let steps = [None].into_iter().chain(self.steps().map(Some));
        for (ply, (step, comment)) in steps.zip(self.comments()).enumerate() {
            let _ = write!(
                html,
                "<section data-share=\"{}\"",
                scores.get(ply).map_or(String::new(), |&red| percent(red))
            );
            html += &match step {
                Some((judged, at)) => self.note(judged, at),
                None => format!("><h2>{}</h2>\n", self.voice.pick("Start", "起始局面")),
            };
            if !comment.is_empty() {
                let _ = writeln!(html, "<blockquote>{}</blockquote>", escaped(&comment));
            }
            html += "</section>\n";
        }
        html
    }

    /// The rest of a move's opening tag, its heading and its remarks.
    fn note(&self, judged: &Judgement, at: &Position) -> String {
        let mut html = format!(" data-move=\"{}\"", judged.mv);
        if judged.has_lesson() {
            let _ = write!(html, " data-better=\"{}\"", judged.best.moves[0]);
        }
        let (name, grade, label) =
            (self.voice.numbered(at, judged.mv), judged.grade, judged.grade.label(self.voice));
        let _ = writeln!(
            html,
            " hidden><h2>{} <span class=\"grade {grade}\">{label}</span></h2>",
            escaped(&name)
        );
        html.extend(judged.remarks.iter().enumerate().map(|(index, remark)| match index {
            0 => format!("<p>{}</p>\n", escaped(&remark.text)),
            _ => format!("<p>{}</p>\n", self.with_buttons(remark, at)),
        }));
        html
    }

    /// The remark's text, with a button for each move of the line that ends it.
    fn with_buttons(&self, remark: &Remark, at: &Position) -> String {
        let names: Vec<_> =
            along(at, &remark.moves).zip(&remark.moves).map(|(at, &mv)| self.voice.mv(&at, mv)).collect();
        // A refutation's sentence leaves out the move that it refutes.
        let found = (0..names.len().min(2)).find_map(|skipped| {
            remark
                .text
                .rsplit_once(&names[skipped..].join(" "))
                .map(|(before, after)| (skipped, before, after))
        });
        let Some((skipped, before, after)) = found else { return escaped(&remark.text) };
        let buttons = (skipped..names.len()).map(|last| {
            format!(
                "<button data-line=\"{}\">{}</button>",
                spaced(&remark.moves[..=last]),
                escaped(&names[last])
            )
        });
        [escaped(before), buttons.collect::<Vec<_>>().join(" "), escaped(after)].concat()
    }

    fn move_list(&self) -> String {
        let mut html = String::new();
        for (ply, (judged, at)) in (1..).zip(self.steps()) {
            let (side, grade, name) =
                (at.side_to_move(), judged.grade, escaped(&self.voice.mv(at, judged.mv)));
            if side == Color::Red || ply == 1 {
                let _ = write!(html, "<span>{}.</span>", at.setup().move_number);
            }
            let _ = writeln!(
                html,
                "<button class=\"by-{side} {grade}\" data-ply=\"{ply}\">{name}{}</button>",
                grade.mark()
            );
        }
        html
    }
}
