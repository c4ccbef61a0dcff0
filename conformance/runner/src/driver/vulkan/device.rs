//! A device on lavapipe, with every feature that it has. It lives as long as the process.

use anyhow::{Context, Result};
use ash::vk;

pub struct Device {
    /// Keeps the loader in memory.
    _entry: ash::Entry,
    pub functions: ash::Device,
    pub queue: vk::Queue,
    /// A type of memory that both the host and the device see at once.
    pub memory_type: u32,
}

impl Device {
    pub fn open() -> Result<Device> {
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_software = |&device: &_| {
                instance.get_physical_device_properties(device).device_type == vk::PhysicalDeviceType::CPU
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_software);
            let physical = physical.context("no device is a software one")?;

            let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
            let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            let mut provoking_vertex = vk::PhysicalDeviceProvokingVertexFeaturesEXT::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut features_1_1)
                .push_next(&mut features_1_3)
                .push_next(&mut provoking_vertex);
            instance.get_physical_device_features2(physical, &mut features);
            // lavapipe has one family of queues, which does everything.
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [ash::ext::provoking_vertex::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .push_next(&mut features);
            let functions = instance.create_device(physical, &info, None)?;

            let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = instance.get_physical_device_memory_properties(physical);
            let memory_type = memory.memory_types_as_slice().iter().position(|it| it.property_flags.contains(shared));
            let memory_type = memory_type.context("the host sees no memory of the device")? as u32;
            Ok(Device { _entry: entry, queue: functions.get_device_queue(0, 0), functions, memory_type })
        }
    }
}
