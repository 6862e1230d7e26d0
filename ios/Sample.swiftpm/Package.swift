// swift-tools-version: 5.9
// Open this folder in Xcode, after `cargo xtask ios`.
import AppleProductTypes
import PackageDescription

let package = Package(
  name: "Sample",
  platforms: [.iOS(.v15)],
  products: [
    .iOSApplication(
      name: "Chuhe Sample",
      targets: ["Sample"],
      bundleIdentifier: "chuhe.sample",
      supportedDeviceFamilies: [.phone, .pad],
      supportedInterfaceOrientations: [.portrait]
    )
  ],
  dependencies: [.package(name: "Chuhe", path: "..")],
  targets: [.executableTarget(name: "Sample", dependencies: ["Chuhe"], path: ".")]
)
