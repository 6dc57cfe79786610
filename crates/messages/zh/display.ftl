### The labels in the results that a terminal shows, on the command line and in `tomc tui`.

## Times and figures

just_now = 刚刚
minutes_ago = { $count } 分钟前
hours_ago = { $count } 小时前
days_ago = { $count } 天前
done_of = { NUMBER($done) } / { NUMBER($all) }
tokens = { NUMBER($count) } token
none = 无

## Notes and notebooks

pinned = 已固定
archived = 已归档
old = 已过时
old_value = { $key } 是旧值
uncertain = 可能已变
uncertain_value = { $key } 可能已变
see_entry = { $status }，见 { $entry }
history = 历史（最新的在前）
properties = 属性
outline = 大纲
links = 链接
backlinks = 反向链接
entries = { NUMBER($count) } 条
vault = 资料库
offline = 离线
encrypted = 已加密

## The review

kind_unreadable = 无法读取
kind_supersession = 取代关系有误
kind_conflict = 可能冲突
kind_repeated = 反复出现
kind_broken_link = 链接失效
kind_duplicate = 几乎重复
kind_uncited = 未被引用
kind_stale = 陈旧
found_unreadable = { $entry } 未能完整读取。{ $cause }
found_no_successor = { $entry } 已被取代，但找不到取代它的内容。
found_supersession = { $entry } 和 { $other } 对谁取代谁说法不一，或其中一个不存在。
found_conflict = { $entry } 可能与 { $other } 冲突。
found_repeated = 你在多个会话里说过这句话，可以把它固定下来：{ $instruction }
found_broken_link = { $entry } 链接到不存在的 [[{ $link }]]。
found_duplicate = { $entry } 与 { $other } 几乎相同。
found_uncited = 没有笔记引用来源 { $entry }。
found_stale = { $entry } 自 { $day } 起没有动过。

## Sessions and their passages

paused = 已暂停
limited = 已达上限
active = 活跃
changed_since = 此后已改动或删除：{ $files }
by_user = 你
by_assistant = 助手
title = 标题
plan = 计划
summary = 摘要
report = 报告
ran = 已运行
succeeded = 成功
failed = 失败
declined = 已拒绝
error = 报错
edited = 已修改

## The status

is_on = 已启用
stored = 已保存
stored_counts = { NUMBER($notebooks) } 个笔记本，{ NUMBER($snapshots) } 个快照
database = 数据库
meaning = 按语义搜索
meaning_off = 关；可用 `tomc model install multilingual` 打开
meaning_missing = 开，但模型文件丢失；详见 `tomc model`
meaning_on = 开：已就绪 { NUMBER($ready) } 条，等待中 { NUMBER($waiting) } 条
active_sessions = 活跃会话
hooks_seen = 运行过的钩子
hook_fault = 最近的钩子故障
last_preparation = 最近一次整理
preparation = { $when }，{ $client }，{ NUMBER($before) } → { NUMBER($after) } token
settings = 设置

## Jobs, statistics and backups

job_indexing = 为“{ $notebook }”建立索引
job_extraction = 读取“{ $notebook }”的文档
job_sessions = 为过往会话建立索引
job_embedding = 为条目生成向量
waiting = 等待中
running = 进行中
cancelled = 已取消
preparations = 整理次数
tokens_in = 输入 token
tokens_out = 输出 token
less = 减少
backup = 备份
safety_copy = 安全副本
shared = 已共享
job_media = 读取“{ $notebook }”的录音和图片
