//! Work that is split among threads.

/// Does the first job on this thread, and each other on its own.
pub fn side_by_side<J: Send, T: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> T + Sync,
) -> Vec<T> {
    std::thread::scope(|scope| {
        let (mut jobs, work) = (jobs.into_iter(), &work);
        let own = jobs.next();
        let others: Vec<_> = jobs.map(|job| scope.spawn(move || work(job))).collect();
        own.map(work)
            .into_iter()
            .chain(others.into_iter().map(|other| other.join().expect("a job ran")))
            .collect()
    })
}
