//! Compiles shaders on two threads at once, which shortens the way to the first picture.

/// Runs `there` on a thread of its own while `here` runs on this one.
pub(crate) fn beside<There: Send, Here>(
    there: impl FnOnce() -> There + Send,
    here: impl FnOnce() -> Here,
) -> (There, Here) {
    // The mistakes of a saved shader are caught by an error scope, which hears only its own thread.
    #[cfg(debug_assertions)]
    if crate::live::is_in_use() {
        return (there(), here());
    }
    std::thread::scope(|scope| {
        let (there, here) = (scope.spawn(there), here());
        let there = there.join();
        (
            there.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            here,
        )
    })
}
