//! Handles, exceptions and callbacks: all that crosses between the JVM and Rust.

use std::any::Any;

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JClass, JObject, JString, JThrowable};
use jni::refs::Global;
use jni::sys::jlong;
use jni::{Env, EnvUnowned, JavaVM, jni_sig, jni_str};

pub enum Failure {
    Chuhe(chuhe::Error),
    Jni(jni::errors::Error),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<chuhe::Error> for Failure {
    fn from(error: chuhe::Error) -> Self {
        Self::Chuhe(error)
    }
}

impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        Self::Jni(error)
    }
}

/// Wraps the body of every native method. An error becomes a `ChuheException`, and a panic a `RuntimeException`.
pub fn guard<'local, T: Default>(
    mut env: EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T>,
) -> T {
    let outcome = env.with_env(|env| match body(env) {
        Ok(value) => Ok(value),
        Err(Failure::Jni(error)) => Err(error),
        Err(Failure::Chuhe(error)) => {
            let [kind, message] = describe(env, &error)?;
            let exception = env.new_object(
                jni_str!("chuhe/jni/ChuheException"),
                jni_sig!("(Ljava/lang/String;Ljava/lang/String;)V"),
                &[(&kind).into(), (&message).into()],
            )?;
            let exception = env.cast_local::<JThrowable<'_>>(exception)?;
            env.throw(exception).map(|()| T::default())
        }
    });
    outcome.resolve::<ThrowRuntimeExAndDefault>()
}

/// The name of an error's kind, and its message.
pub fn describe<'local>(
    env: &mut Env<'local>,
    error: &chuhe::Error,
) -> jni::errors::Result<[JString<'local>; 2]> {
    Ok([env.new_string(format!("{:?}", error.kind()))?, env.new_string(error.to_string())?])
}

/// Declares a static native method of `chuhe.jni.Native`, whose body returns a [`Result`].
macro_rules! native {
    ($(fn $name:ident($env:pat_param $(, $argument:ident: $type:ty)*) -> $result:ty $body:block)+) => {$(
        #[unsafe(export_name = concat!("Java_chuhe_jni_Native_", stringify!($name)))]
        #[allow(non_snake_case)]
        extern "system" fn $name<'local>(
            env: jni::EnvUnowned<'local>,
            _: jni::objects::JClass<'local>,
            $($argument: $type),*
        ) -> $result {
            $crate::boundary::guard(env, |$env| $body)
        }
    )+};
}
pub(crate) use native;

type Object = Box<dyn Any + Send + Sync>;

/// A Rust value that Java owns. Java's `Handle` passes it only while it is live, and frees it once.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Handle(jlong);

impl Handle {
    pub fn new(value: impl Any + Send + Sync) -> Self {
        Self(Box::into_raw(Box::<Object>::new(Box::new(value))) as usize as jlong)
    }

    /// The value, unless Java passed 0 for none, or one of another type.
    pub fn find<T: Any>(&self) -> Option<&T> {
        // SAFETY: Java keeps a handle live until the native call that got it returns.
        unsafe { (self.0 as usize as *const Object).as_ref() }?.downcast_ref()
    }

    pub fn get<T: Any>(&self) -> Result<&T> {
        self.find().ok_or(Failure::Jni(jni::errors::Error::NullPtr("a handle")))
    }
}

#[unsafe(no_mangle)]
extern "system" fn Java_chuhe_jni_Native_free(env: EnvUnowned<'_>, _: JClass<'_>, handle: Handle) {
    guard(env, |_| {
        // SAFETY: Java frees each handle once, after its last use.
        drop(unsafe { Box::from_raw(handle.0 as usize as *mut Object) });
        Ok(())
    });
}

/// A Java object that the engine's threads call. Going through an object needs no class lookup, which would
/// fail on Android's native threads.
pub struct Callee {
    vm: JavaVM,
    object: Option<Global<JObject<'static>>>,
}

impl Callee {
    pub fn new(env: &Env<'_>, object: &JObject<'_>) -> Result<Self> {
        Ok(Self { vm: env.get_java_vm()?, object: Some(env.new_global_ref(object)?) })
    }

    /// The thread is attached only for the call, so an idle session never keeps the JVM from exiting.
    pub fn call<T>(
        &self,
        call: impl FnOnce(&mut Env<'_>, &JObject<'_>) -> jni::errors::Result<T>,
    ) -> Option<T> {
        let object = self.object.as_ref()?;
        let result = self.vm.attach_current_thread_for_scope(|env| call(env, object));
        result.inspect_err(|error| log::warn!("a call into Java failed: {error}")).ok()
    }
}

impl Drop for Callee {
    fn drop(&mut self) {
        let object = self.object.take();
        let _ = self.vm.attach_current_thread_for_scope(|_| {
            drop(object);
            Ok::<_, jni::errors::Error>(())
        });
    }
}
