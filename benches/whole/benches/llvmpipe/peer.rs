//! A scene on llvmpipe, at its best: all is uploaded once, and each view's draws are culled, sorted and
//! instanced before the clock starts.
#![expect(unsafe_code, reason = "OpenGL is a C interface")]
#![expect(
    clippy::undocumented_unsafe_blocks,
    reason = "one reason holds for all: the context is current, and each buffer has the size that its call is told"
)]

use std::collections::HashMap;

use bytemuck::cast_slice;
use glow::{Buffer, Context, Framebuffer, HasContext, Program, Texture, VertexArray};
use rastrum_benches::Workload;
use rastrum_math::{
    Camera, DMat4, DVec3, DVec4, Frustum, Mat4, UVec2, Vec4, linear_to_srgb, srgb_byte_to_linear,
};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{AddressMode, AlphaMode, FilterMode, Map, Part, Samples, Scene, Shading};

use crate::{Outcome, shaders};

/// A part's objects in OpenGL.
#[derive(Clone, Copy)]
struct Uploaded {
    program: Program,
    vertex_array: VertexArray,
    /// Of the base colour, metal and roughness, and normals.
    textures: [Option<Texture>; 3],
}

struct Call {
    part: Part,
    is_mirrored: bool,
    instances: Buffer,
    count: i32,
}

pub struct Peer<'a> {
    gl: &'a Context,
    scene: &'a Scene,
    size: UVec2,
    /// The one that is drawn into, and the one with the finished picture.
    framebuffers: [Framebuffer; 2],
    parts: HashMap<Part, Uploaded>,
    views: Vec<(Mat4, Vec<Call>)>,
}

impl<'a> Peer<'a> {
    pub fn new(
        gl: &'a Context,
        &Workload { ref scene, ref settings, ref cameras, size, .. }: &'a Workload,
    ) -> Outcome<Self> {
        let is_pbr = settings.shading == Shading::Pbr;
        let format = if is_pbr { glow::SRGB8_ALPHA8 } else { glow::RGBA8 };
        let resolved = framebuffer(gl, size, format, 0)?;
        let drawn =
            if settings.samples == Samples::Four { framebuffer(gl, size, format, 4)? } else { resolved };
        let mut peer = Self {
            gl,
            scene,
            size,
            framebuffers: [drawn, resolved],
            parts: HashMap::new(),
            views: Vec::new(),
        };
        for part in scene.objects.iter().flat_map(|object| &object.parts) {
            if !peer.parts.contains_key(part) {
                peer.parts.insert(*part, peer.upload(*part, is_pbr)?);
            }
        }
        peer.views = cameras.iter().map(|camera| peer.record(camera)).collect::<Outcome<_>>()?;
        let [red, green, blue, _] = settings
            .background
            .map(|byte| if is_pbr { srgb_byte_to_linear(byte) } else { f32::from(byte) / 255.0 });
        unsafe {
            gl.viewport(0, 0, size.x as i32, size.y as i32);
            gl.clear_color(red, green, blue, 1.0);
            gl.enable(glow::FRAMEBUFFER_SRGB);
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::LEQUAL);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
        }
        Ok(peer)
    }

    /// From the clear to the finished, resolved pixels.
    pub fn draw(&self, view: usize) {
        let (gl, (to_clip, calls), [drawn, resolved]) = (self.gl, &self.views[view], self.framebuffers);
        let set = |state, is_on| unsafe { if is_on { gl.enable(state) } else { gl.disable(state) } };
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(drawn));
            gl.depth_mask(true);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            for call in calls {
                let (uploaded, mesh) = (self.parts[&call.part], self.scene.mesh(call.part.mesh));
                let material = &self.scene.materials[call.part.material.0];
                let is_blended = material.alpha_mode == AlphaMode::Blend;
                gl.use_program(Some(uploaded.program));
                gl.uniform_matrix_4_f32_slice(Some(&glow::NativeUniformLocation(0)), false, to_clip.as_ref());
                for (unit, texture) in (0..).zip(uploaded.textures).filter(|(_, texture)| texture.is_some()) {
                    gl.bind_texture_unit(unit, texture);
                }
                gl.bind_vertex_array(Some(uploaded.vertex_array));
                gl.bind_vertex_buffer(5, Some(call.instances), 0, size_of::<Mat4>() as i32);
                gl.front_face(if call.is_mirrored { glow::CCW } else { glow::CW });
                gl.depth_mask(!is_blended);
                set(glow::BLEND, is_blended);
                set(glow::CULL_FACE, !material.double_sided);
                let mode = match mesh.topology {
                    Topology::Points => glow::POINTS,
                    Topology::Lines => glow::LINES,
                    Topology::Triangles => glow::TRIANGLES,
                };
                match (&mesh.indices, mesh.index_count() as i32) {
                    (Indices::None, count) => gl.draw_arrays_instanced(mode, 0, count, call.count),
                    (_, count) => gl.draw_elements_instanced(mode, count, glow::UNSIGNED_INT, 0, call.count),
                }
            }
            if drawn != resolved {
                let [width, height] = self.size.as_ivec2().to_array();
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(resolved));
                gl.blit_framebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
            }
            gl.finish();
        }
    }

    pub fn read_back(&self) -> Vec<u8> {
        let ([width, height], mut bytes) =
            (self.size.as_ivec2().to_array(), vec![0; 4 * self.size.element_product() as usize]);
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffers[1]));
            self.gl.read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut bytes)),
            );
        }
        bytes
    }

    /// Opaque parts from the nearest on, and blended ones from the farthest on. Neighbours alike share a call.
    fn record(&self, camera: &Camera) -> Outcome<(Mat4, Vec<Call>)> {
        let (frustum, eye) = (Frustum::new(&camera.to_clip(self.size)), camera.eye());
        let boxes: Vec<_> = self.scene.meshes().map(Mesh::bounds).collect();
        let mut seen = Vec::new();
        for (object, part) in
            self.scene.objects.iter().flat_map(|object| object.parts.iter().map(move |part| (object, *part)))
        {
            let bounds = boxes[part.mesh.0].transformed(&object.transform);
            let distance = camera.forward().dot(bounds.center() - eye);
            let order = match self.scene.materials[part.material.0].alpha_mode {
                AlphaMode::Opaque => [0.0, distance],
                AlphaMode::Mask(_) => [1.0, distance],
                AlphaMode::Blend => [2.0, -distance],
            };
            let from_eye = (DMat4::from_translation(-eye) * DMat4::from(object.transform)).as_mat4();
            seen.extend(frustum.may_see(&bounds).then_some((
                order,
                (part, from_eye.determinant() < 0.0),
                from_eye,
            )));
        }
        seen.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.0[1].total_cmp(&b.0[1])));
        let calls = seen.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let ((part, is_mirrored), matrices) =
                (alike[0].1, alike.iter().map(|instance| instance.2).collect::<Vec<_>>());
            let instances = buffer(self.gl, glow::ARRAY_BUFFER, cast_slice(&matrices))?;
            Ok(Call { part, is_mirrored, instances, count: alike.len() as i32 })
        });
        // OpenGL's depth runs from -1, and its rows from the bottom: drawing upside down lines the samples up too.
        let to_opengl = DMat4::from_cols(DVec4::X, DVec4::NEG_Y, DVec4::Z * 2.0, DVec3::NEG_Z.extend(1.0));
        Ok((
            (to_opengl * camera.to_clip(self.size) * DMat4::from_translation(eye)).as_mat4(),
            calls.collect::<Outcome<_>>()?,
        ))
    }

    fn upload(&self, part: Part, is_pbr: bool) -> Outcome<Uploaded> {
        let (gl, mesh, material) =
            (self.gl, self.scene.mesh(part.mesh), &self.scene.materials[part.material.0]);
        let colors: Vec<Vec4> =
            mesh.colors.iter().map(|color| color.truncate().map(linear_to_srgb).extend(color.w)).collect();
        let is_second =
            material.base_color_map.is_some_and(|map| map.second_uvs) && !mesh.second_uvs.is_empty();
        let uvs = if is_second { &mesh.second_uvs } else { &mesh.uvs };
        let lists: [(&[u8], i32); 5] = [
            (cast_slice(&mesh.positions), 3),
            (cast_slice(&mesh.normals), 3),
            (cast_slice(uvs), 2),
            (cast_slice(&colors), 4),
            (cast_slice(&mesh.tangents), 4),
        ];
        let indices: Vec<u32> = (0..mesh.index_count()).map(|nth| mesh.index(nth)).collect();
        unsafe {
            let (program, vertex_array) = (gl.create_program()?, gl.create_vertex_array()?);
            for (stage, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER]
                .into_iter()
                .zip(shaders::sources(mesh, material, is_pbr))
            {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, &source);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            gl.bind_vertex_array(Some(vertex_array));
            buffer(gl, glow::ELEMENT_ARRAY_BUFFER, cast_slice(&indices))?;
            for (location, (bytes, floats)) in (0..).zip(lists).filter(|(_, (bytes, _))| !bytes.is_empty()) {
                buffer(gl, glow::ARRAY_BUFFER, bytes)?;
                gl.vertex_attrib_pointer_f32(location, floats, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
            for column in 0..4 {
                gl.vertex_attrib_format_f32(5 + column, 4, glow::FLOAT, false, 16 * column);
                gl.vertex_attrib_binding(5 + column, 5);
                gl.enable_vertex_attrib_array(5 + column);
            }
            gl.vertex_binding_divisor(5, 1);
            let texture = |map: Option<Map>, is_srgb| map.map(|map| self.texture(map, is_srgb)).transpose();
            let textures = [
                texture(material.base_color_map, is_pbr)?,
                texture(material.metallic_roughness_map.filter(|_| is_pbr), false)?,
                texture(material.normal_map.filter(|_| is_pbr), false)?,
            ];
            Ok(Uploaded { program, vertex_array, textures })
        }
    }

    fn texture(&self, map: Map, is_srgb: bool) -> Outcome<Texture> {
        let (gl, pixels, sampler) = (self.gl, self.scene.images[map.image.0].source().decode()?, map.sampler);
        let wrap = |mode| match mode {
            AddressMode::Repeat => glow::REPEAT,
            AddressMode::MirrorRepeat => glow::MIRRORED_REPEAT,
            AddressMode::ClampToEdge => glow::CLAMP_TO_EDGE,
        };
        let is_linear = |filter| u32::from(filter == FilterMode::Linear);
        let mipmapped = sampler
            .mipmap_filter
            .map_or(glow::NEAREST, |filter| glow::NEAREST_MIPMAP_NEAREST + 2 * is_linear(filter));
        let parameters = [
            (glow::TEXTURE_WRAP_S, wrap(sampler.address_mode_u)),
            (glow::TEXTURE_WRAP_T, wrap(sampler.address_mode_v)),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST + is_linear(sampler.mag_filter)),
            (glow::TEXTURE_MIN_FILTER, mipmapped + is_linear(sampler.min_filter)),
        ];
        let ([width, height], layout) =
            (pixels.size.as_ivec2().to_array(), if pixels.has_alpha { glow::RGBA } else { glow::RGB });
        unsafe {
            let (texture, bytes) = (gl.create_texture()?, glow::PixelUnpackData::Slice(Some(&pixels.bytes)));
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                if is_srgb { glow::SRGB8_ALPHA8 } else { glow::RGBA8 } as i32,
                width,
                height,
                0,
                layout,
                glow::UNSIGNED_BYTE,
                bytes,
            );
            gl.generate_mipmap(glow::TEXTURE_2D);
            parameters
                .into_iter()
                .for_each(|(name, value)| gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32));
            Ok(texture)
        }
    }
}

fn buffer(gl: &Context, target: u32, bytes: &[u8]) -> Outcome<Buffer> {
    unsafe {
        let buffer = gl.create_buffer()?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

fn framebuffer(gl: &Context, size: UVec2, color: u32, samples: i32) -> Outcome<Framebuffer> {
    unsafe {
        let framebuffer = gl.create_framebuffer()?;
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        for (attachment, format) in
            [(glow::COLOR_ATTACHMENT0, color), (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24)]
        {
            let storage = gl.create_renderbuffer()?;
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(storage));
            gl.renderbuffer_storage_multisample(
                glow::RENDERBUFFER,
                samples,
                format,
                size.x as i32,
                size.y as i32,
            );
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, Some(storage));
        }
        Ok(framebuffer)
    }
}
