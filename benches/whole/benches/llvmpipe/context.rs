//! An OpenGL context on llvmpipe, without a window.
#![expect(unsafe_code, reason = "EGL and OpenGL are C interfaces")]

use glow::HasContext;
use khronos_egl as egl;

use crate::Outcome;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31dd;

/// Makes a context current on this thread for the rest of the process.
pub fn llvmpipe() -> Outcome<glow::Context> {
    // SAFETY: the system's libEGL is trusted to be EGL, the surfaceless platform takes the default display, and
    // the library is never unloaded, so the functions that it gives stay valid.
    let (gl, renderer, version) = unsafe {
        let library = egl::DynamicInstance::<egl::EGL1_5>::load_required()
            .map_err(|error| format!("{error}: install Mesa's EGL (Debian: libegl1 and libgl1-mesa-dri)"))?;
        let egl = Box::leak(Box::new(library));
        let display =
            egl.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])?;
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted)?.ok_or("EGL offers no OpenGL")?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
        egl.make_current(display, None, None, Some(egl.create_context(display, config, None, &version)?))?;
        let gl = glow::Context::from_loader_function(|name| {
            egl.get_proc_address(name).map_or(std::ptr::null(), |address| address as _)
        });
        let (renderer, version) =
            (gl.get_parameter_string(glow::RENDERER), gl.get_parameter_string(glow::VERSION));
        (gl, renderer, version)
    };
    if !renderer.contains("llvmpipe") {
        return Err(format!("EGL chose {renderer}: set LIBGL_ALWAYS_SOFTWARE=1").into());
    }
    println!("{renderer}, OpenGL {version}");
    Ok(gl)
}
