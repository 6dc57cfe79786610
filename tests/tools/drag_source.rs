//! `drag-source FILE` shows a small window from which that file can be dragged once, as from a
//! file manager. The window's tests use it.

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("the window is tested on Linux");
}

#[cfg(target_os = "linux")]
fn main() {
    use gtk::prelude::*;
    use gtk::{gdk, gio};

    gtk::init().expect("there is a display");
    let path = std::env::args().nth(1).expect("a file to drag");
    let uri = gio::File::for_path(path).uri();
    let handle = gtk::EventBox::new();
    handle.drag_source_set(gdk::ModifierType::BUTTON1_MASK, &[], gdk::DragAction::COPY);
    handle.drag_source_add_uri_targets();
    handle.connect_drag_data_get(move |_, _, selection, _, _| _ = selection.set_uris(&[&uri]));
    handle.connect_drag_end(|_, _| gtk::main_quit());

    let window = gtk::Window::new(gtk::WindowType::Toplevel);
    window.set_title("Drag source");
    window.set_default_size(100, 100);
    window.move_(0, 0);
    window.add(&handle);
    window.show_all();
    gtk::main();
}
