//! Views that only the server renders.

/// A view that is already HTML.
///
/// All server-rendered views share this type, so the arms of a `match` agree. Leptos's own
/// `AnyView` would also compile each view's DOM and streaming code into the registry.
pub(crate) type Markup = leptos::tachys::html::InertElement;

/// Like `view!`, but renders to HTML immediately.
macro_rules! markup {
    ($($view:tt)*) => {
        $crate::markup::Markup::new(leptos::prelude::RenderHtml::to_html(leptos::view! { $($view)* }))
    };
}

/// Renders `piece` for each of `items`.
pub(crate) fn each<T>(
    items: impl IntoIterator<Item = T>,
    piece: impl FnMut(T) -> Markup,
) -> Vec<Markup> {
    items.into_iter().map(piece).collect()
}
