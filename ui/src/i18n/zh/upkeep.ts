import type { upkeep as english } from "../en/upkeep";

export const upkeep: typeof english = {
  upkeep: {
    doctor: { label: "健康检查", help: "检查配置、服务商、钥匙串、Git、沙箱和数据库，不消耗 token。" },
    check: "立即检查",
    health: { well: "正常", limited: "受限", broken: "故障" },
    backup: { label: "备份", help: "把全部数据和设置复制到所选文件夹下的一个新文件夹，工作不受影响。" },
    backUp: "立即备份",
    backedUp: "已保存。如需恢复，请先退出 Work Center，再在 Agent 所在的机器上运行：",
    retention: { label: "旧记录", help: "对话、证据和结果会一直保留，直到你删除对应的工作项。" },
    journals: { label: "已关闭工作项的步骤保留天数" },
    logs: { label: "日志保留天数" },
  },
};
