//! `git` and `review`.

use std::path::Path;

use api::workbench::git::{GitOp, GitSide};
use api::workbench::review::ReviewComment;
use api::{ErrorCode, ItemView, Request};

use super::files::inside;
use crate::args::git::{Git, GitCommand, Hooks, Review, Selection, Side};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, plain};
use crate::render::git::Shown;
use crate::render::ways::{follow, hint, hints};
use crate::render::words::counted;
use crate::terminal::Answer;

pub async fn git(channel: &mut Channel, Git { mut place, command }: Git) -> Result<Answer, Failure> {
    let folders;
    (place.id, folders) = if place.session {
        let view = super::session::view(channel, &place.id).await?;
        (view.id, [view.worktree.map_or(view.folder, |tree| tree.folder), view.workspace])
    } else {
        let item = channel.show(&place.id).await?;
        (item.summary.id, [item.folder, item.summary.workspace])
    };
    let op = op_of(command.unwrap_or(GitCommand::Status), &folders)?;
    let shown = Shown { command: format!("git {}", place.arguments()), op: op.clone() };
    // Never sent twice: after a broken line, only the status can tell whether Git did it.
    match channel.call(Request::Git { place: place.into(), op }).await {
        Ok(response) => shown.answer(response),
        Err(error) if error.code == ErrorCode::Untrusted => {
            Err(Failure::from(error).offering(hint("Look at them", format!("{} trust", shown.command))))
        }
        Err(error) => Err(error.into()),
    }
}

fn op_of(command: GitCommand, [folder, users]: &[String; 2]) -> Result<GitOp, Failure> {
    let named = |path: &Path| inside(path, &[folder, users]);
    // A path that is the root itself stands for all.
    let chosen = |Selection { paths, all, hunk }| {
        (paths.iter().map(|path| named(path)).collect::<Option<Vec<_>>>().filter(|_| !all), hunk)
    };
    let free = |hooks: Hooks| hooks.unconfined.then_some(true);
    Ok(match command {
        GitCommand::Status => GitOp::Status,
        GitCommand::Diff { path, staged, commit } => {
            GitOp::Diff { path: named(&path).unwrap_or_default(), staged: Some(staged), commit }
        }
        GitCommand::Log { limit } => GitOp::Log { skip: None, limit: Some(limit) },
        GitCommand::Show { commit } => GitOp::Show { commit },
        GitCommand::Branches => GitOp::Branches,
        GitCommand::Stage(selection) => {
            let (paths, hunk) = chosen(selection);
            GitOp::Stage { paths, hunk }
        }
        GitCommand::Unstage(selection) => {
            let (paths, hunk) = chosen(selection);
            GitOp::Unstage { paths, hunk }
        }
        GitCommand::Discard(selection) => {
            let (paths, hunk) = chosen(selection);
            GitOp::Discard { paths, hunk }
        }
        GitCommand::Restore { discard } => GitOp::Restore { discard },
        GitCommand::Commit { message, hooks } => {
            GitOp::Commit { message: input::text(message, "message")?, unconfined: free(hooks) }
        }
        GitCommand::Switch { branch, create, hooks } => {
            GitOp::Switch { branch, create: Some(create), unconfined: free(hooks) }
        }
        GitCommand::Fetch => GitOp::Fetch,
        GitCommand::Pull { merge, rebase, hooks } => {
            GitOp::Pull { rebase: (merge || rebase).then_some(rebase), unconfined: free(hooks) }
        }
        GitCommand::Push { remote, hooks } => GitOp::Push { remote, unconfined: free(hooks) },
        GitCommand::Resolve { path, side } => {
            let side = if matches!(side, Side::Ours) { GitSide::Ours } else { GitSide::Theirs };
            GitOp::Resolve { path: named(&path).unwrap_or_default(), side }
        }
        GitCommand::Continue(hooks) => GitOp::Continue { unconfined: free(hooks) },
        GitCommand::Abort => GitOp::Abort,
        GitCommand::Stop => GitOp::Stop,
        GitCommand::Trust { digest } => digest.map_or(GitOp::Setup, |digest| GitOp::Trust { digest }),
    })
}

pub async fn review(channel: &mut Channel, review: Review) -> Result<Answer, Failure> {
    let reviewed = channel.show(&review.id).await?;
    let mut comments = Vec::new();
    for (given, before) in [(&review.comment, None), (&review.before, Some(true))] {
        for [lines, text] in given.as_chunks().0 {
            let (path, line, end_line) = lines_of(lines).ok_or_else(|| {
                Failure::new(format!("{lines} names no lines. Write them as src/main.rs:12 or src/main.rs:12-20."))
            })?;
            let path = inside(path.as_ref(), &[&reviewed.folder, &reviewed.summary.workspace]).unwrap_or_default();
            let (action, text) = (review.action, text.clone());
            comments.push(ReviewComment { path, line, end_line, before, action, code: None, text });
        }
    }
    let (count, id) = (counted(comments.len() as u64, "comment"), reviewed.summary.id);
    let note = review.note.map(|note| input::text(note, "note")).transpose()?;
    let request = Request::Review { request_id: request_id(review.request_id), item: id.clone(), comments, note };
    let item: Box<ItemView> = channel.ask(request).await?;
    let mut page = Page::of([plain(match &item.summary.id {
        same if *same == id => format!("Sent {count} to the Coordinator of {id}."),
        other => format!("{id} is closed, so the follow-up {other} was created with {count}."),
    })]);
    page.append(hints(&[follow(&item.summary.id)]));
    Ok(Answer::new(page, &item))
}

fn lines_of(text: &str) -> Option<(&str, u32, Option<u32>)> {
    let (path, lines) = text.rsplit_once(':')?;
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    Some((path, first.trim().parse().ok()?, Some(last.trim().parse().ok()?)))
}
